# What the types of `@enum` share. The macro gives each a `code` and methods of these two.

abstract type Enum{T<:Integer} end

function instances end
function instance_names end

checked_enum_code(E, codes, code) =
    code in codes ? code : argument_error(E, " has no member with the code ", code)

(::Type{T})(x::Enum) where {T<:Integer} = T(x.code)
isless(a::E, b::E) where {E<:Enum} = a.code < b.code
typemin(::Type{E}) where {E<:Enum} = first(instances(E))
typemax(::Type{E}) where {E<:Enum} = maximum(instances(E))
broadcastable(x::Enum) = Scalar(x)
printed(x::E) where {E<:Enum} = name_among(x, instances(E), instance_names(E))
name_among(x, members, names) =
    length(names) == 1 || x === members[1] ? names[1] : name_among(x, tail(members), tail(names))
