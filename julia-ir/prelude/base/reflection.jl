# Questions about types, methods and the machine.

const MutableInJulia = Union{Array,String,Symbol,BigInt,IdDict,IdSet}

isabstracttype(T) =
    T isa Type && (T === Any || Core.category(T) === :abstract && !(T in (DataType, UnionAll)))
ismutabletype(T) =
    T isa Type && T !== Union{} && (Core.category(T) === :mutable || T <: MutableInJulia)
isprimitivetype(T) =
    T isa Type && isconcretetype(T) && (Core.category(T) === :primitive || T <: Union{Char,WideInteger,Enum})
isstructtype(T) =
    T isa Type && length(Core.union_members(T)) == 1 && !isabstracttype(T) && !isprimitivetype(T)
isimmutable(x) = !ismutable(x)

nameof(T::Type) = T <: Tuple ? :Tuple : Core.type_name(T)

function getproperty(T::Type, name::Symbol)
    name === :name && return (; name=nameof(T), wrapper=Core.without_parameters(T))
    name === :parameters && (parameters = Core.parameters(T)) !== nothing && return parameters
    return unsupported(string("the field `", name, "` of the type ", T), "dispatch on the type, with `where`")
end

# Each field starts at a multiple of its own alignment.
function sizeof(T::Type)
    isconcretetype(T) && Core.parameters(T) !== nothing || no_method(sizeof, T)
    placed(offset, F) = cld(offset, field_alignment(F)) * field_alignment(F) + stored_size(F)
    return cld(fold_tuple(placed, 0, fieldtypes(T)), field_alignment(T)) * field_alignment(T)
end

stored_size(T) = Core.is_bits(T) && isconcretetype(T) ? sizeof(T) :
                 unsupported("`sizeof` of a struct that holds references", "add up the sizes of its fields")
field_alignment(T) = isprimitivetype(T) ? sizeof(T) : fold_tuple(max, 1, map(field_alignment, fieldtypes(T)))

precompile(f, types) = hasmethod(f, types)
hasmethod(f, types::Type{<:Tuple}) = Core.has_method(f, types)
hasmethod(f, types::Tuple) = hasmethod(f, Tuple{types...})

function invoke(f, types::Type{<:Tuple}, arguments...; keywords...)
    typeassert(arguments, types)
    return Core.invoke(f, types, keywords, arguments...)
end

invokelatest(f, arguments...; keywords...) = f(arguments...; keywords...)

# Julia shows these warnings only when it is asked to.
depwarn(message, name) = nothing

# The collector chooses its own times.
const GC = (; gc=(is_full=true) -> nothing, safepoint=() -> nothing)

const Sys = (; WORD_SIZE=64, isunix=() -> true, iswindows=() -> false)
