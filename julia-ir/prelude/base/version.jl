# Version numbers, with no suffix.

struct VersionNumber
    major::Int
    minor::Int
    patch::Int
end

VersionNumber(major::Integer, minor::Integer=0) = VersionNumber(major, minor, 0)

# That of the Julia whose answers we give.
const VERSION = VersionNumber(1, 12, 5)

isless(a::VersionNumber, b::VersionNumber) =
    a.major != b.major ? a.major < b.major : a.minor != b.minor ? a.minor < b.minor : a.patch < b.patch
printed(v::VersionNumber) = string(v.major, ".", v.minor, ".", v.patch)
default_print(v::VersionNumber, context) = printed(v)
default_text(v::VersionNumber, context) = string("v\"", printed(v), "\"")
