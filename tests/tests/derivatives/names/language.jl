# Types, text, errors, and differentiation itself.

using Zygote, ChainRulesCore

const VECTORS = ([0, 0], [1, 1], [1, -1], [0, 2])

cubic(v) = v[1]^2 * v[2] + v[2]^3

#? gradient withgradient pullback by v -> (gradient(cubic, v), withgradient(cubic, v),
#+ pullback(w -> w .^ 3, v)[2](v)) at VECTORS
#? jacobian withjacobian hessian diaghessian by v -> (jacobian(w -> w .^ 3, v),
#+ withjacobian(cubic, v), hessian(cubic, v), diaghessian(cubic, v)) at VECTORS
#? Thunk InplaceableThunk unthunk ProjectTo by v -> ProjectTo(v)(unthunk(InplaceableThunk(+, Thunk(() -> v))))
#+ at VECTORS

# What rules are made of.
#- ignore_derivatives rrule frule RuleConfig HasReverseMode AbstractTangent AbstractThunk AbstractZero
#- NoTangent ZeroTangent Tangent rrule_via_ad HasForwardsMode NoForwardsMode NoReverseMode InvalidCharError

#- isabstracttype isimmutable ismutabletype isprimitivetype isstructtype hasmethod invoke invokelatest
#- precompile objectid IdDict IdSet GC Sys depwarn
#- === !== ≡ ≢ <: >: isa typeof supertype typejoin promote_rule promote_type isconcretetype eltype
#- keytype valtype applicable fieldcount fieldnames fieldtypes nfields hasfield hasproperty isdefined
#- propertynames instances isnothing nothing Nothing Union Vararg NTuple Val Enum ComposedFunction
#- print println show repr string summary error throw Exception ArgumentError AssertionError
#- BoundsError DimensionMismatch DivideError DomainError ErrorException InexactError OverflowError
#- TypeError
#- InterruptException KeyError MethodError OutOfMemoryError StackOverflowError StringIndexError
#- UndefRefError UndefVarError rethrow
#- AbstractChar Char String chop codepoint codeunit codeunits contains endswith isascii isdigit
#- isletter islowercase isspace isuppercase join lowercase ncodeunits nextind occursin startswith
#- uppercase bitstring lpad parse rpad strip
#- nthreads threadid maxthreadid threadpoolsize Atomic SpinLock ReentrantLock lock unlock
#- atomic_add! atomic_and! atomic_cas! atomic_max! atomic_min! atomic_or! atomic_sub! atomic_xchg!
#- atomic_xor! Task fetch wait yield istaskdone istaskfailed istaskstarted VERSION VersionNumber nameof

# A gradient refuses a `BigFloat`.
#- BigFloat BigInt Int128 UInt128 big setprecision rounding setrounding
#- Missing MissingException missing ismissing nonmissingtype
#? coalesce skipmissing by v -> (coalesce(missing, v[1]), sum(abs2, skipmissing((v[1], missing, v[2]))))
#+ at VECTORS
