# Exceptions. One that nothing catches ends the call, and Rust receives its name and message.

abstract type Exception end

throw(e) = Core.throw(e, error_message(e))
error(parts...) = throw(ErrorException(string(parts...)))
rethrow(e) = throw(e)
rethrow() = unsupported("`rethrow()` in another function than its `catch`", "call it there")
error_message(e) = listed(Core.fields(e))
error_message(text::String) = text

struct ErrorException <: Exception
    msg::String
end

struct ArgumentError <: Exception
    msg::String
end

struct AssertionError <: Exception
    msg::String
end
AssertionError() = AssertionError("")

struct DimensionMismatch <: Exception
    msg::String
end
DimensionMismatch() = DimensionMismatch("")

struct OverflowError <: Exception
    msg::String
end

struct TypeError <: Exception
    msg::String
end

struct KeyError <: Exception
    key
end
error_message(e::KeyError) = string("there is no key ", e.key)

# What the compiler and the runtime throw.
struct MethodError <: Exception end
struct UndefVarError <: Exception end
struct UndefRefError <: Exception end
struct StackOverflowError <: Exception end
struct OutOfMemoryError <: Exception end
struct InterruptException <: Exception end
# Stands for one of ours that Julia does not have.
struct OtherException <: Exception end

plain_exceptions() = (ArgumentError, DimensionMismatch, MethodError, OutOfMemoryError,
    StackOverflowError, TypeError, UndefRefError, UndefVarError)
caught(token) = Core.caught(token)
caught_message() = Core.ask("run.caught_message")[3]
throw_again(token) = Core.rethrow(token)

struct DivideError <: Exception end
error_message(::DivideError) = "an integer was divided by zero, or its quotient does not fit"

struct DomainError <: Exception
    val
    msg
end
DomainError(value) = DomainError(value, "")
error_message(e::DomainError) = string("with ", e.val, ": ", e.msg)

struct InexactError <: Exception
    func
    type
    val
end
error_message(e::InexactError) = string(e.type, "(", e.val, ")")

struct BoundsError <: Exception
    a
    i
end
BoundsError() = BoundsError(nothing, ())
BoundsError(a) = BoundsError(a, ())
error_message(e::BoundsError) =
    string(size_and_type(e.a), " has no element at index [", printed_index(e.i), "]")

printed_index(i) = string(i)
printed_index(i::AbstractArray) = i isa AbstractRange ? string(i) : Core.string(i)
printed_index(indices::Tuple) = listed(map(printed_index, indices))

# Shorter than `summary`, since a device's status has room for few numbers.
size_and_type(x) = x isa AbstractArray ? string(size_text(x), " ", typeof(x)) : string(typeof(x))
size_text(A) = ndims(A) == 0 ? "0-dimensional" :
               ndims(A) == 1 ? string(length(A), "-element") : listed(size(A); separator="×")

dimension_mismatch(parts...) = throw(DimensionMismatch(string(parts...)))
argument_error(parts...) = throw(ArgumentError(string(parts...)))

# A compile error, for a call that only a catch-all method matches.
no_method(f, args...) = Core.refuse(
    string("MethodError: no method accepts ", f, "(",
        listed(map(arg -> string("::", typeof(arg)), args)), ")"))
