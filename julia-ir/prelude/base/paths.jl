# The names of files, as on Unix.

isabspath(path::AbstractString) = startswith(path, '/')
joinpath(first::AbstractString, rest::AbstractString...) = joinpath((first, rest...))
joinpath(parts::Union{Tuple,AbstractVector}) =
    fold((path, part) -> generally(joined_path, path, part), made(""), parts)
joined_path(path, part) =
    made(isabspath(part) || isempty(path) ? String(part) : endswith(path, '/') ? path * part :
         path * "/" * part)

function splitdir(path::AbstractString)
    bytes, slash = utf8(path), something(findlast('/', path), 0)
    stop = slash
    while stop > 1 && at(bytes, stop) == UInt8('/')
        stop -= 1
    end
    return slice_of(bytes, 1, stop), slice_of(bytes, slash + 1, length(bytes))
end

dirname(path::AbstractString) = splitdir(path)[1]
basename(path::AbstractString) = splitdir(path)[2]

function splitext(path::AbstractString)
    bytes, dot = utf8(path), something(findlast('.', path), 0)
    start = dot > something(findlast('/', path), 0) + 1 ? dot : length(bytes) + 1
    return slice_of(bytes, 1, start - 1), slice_of(bytes, start, length(bytes))
end

function splitpath(path::AbstractString)
    parts = String[part for part in split(path, '/'; keepempty=false)]
    (isabspath(path) || isempty(path)) && pushfirst!(parts, first(path, 1))
    return parts
end

normpath(first::AbstractString, rest::AbstractString...) = normal_path(joinpath(first, rest...))

function normal_path(path)
    kept = String[]
    for part in split(path, '/'; keepempty=false)
        if part == ".." && !isempty(kept) && last(kept) != ".."
            pop!(kept)
        elseif part != "." && !(part == ".." && isabspath(path))
            push!(kept, part)
        end
    end
    isempty(kept) && return made(isabspath(path) ? "/" : ".")
    is_folder = basename(path) in ("", ".", "..") && last(kept) != ".."
    return made(string(isabspath(path) ? "/" : "", join(kept, "/"), is_folder ? "/" : ""))
end

abspath(parts::AbstractString...) = normpath(pwd(), parts...)
homedir() = ENV["HOME"]
expanduser(path::AbstractString) =
    made(path == "~" || startswith(path, "~/") ? homedir() * path[2:end] : String(path))
