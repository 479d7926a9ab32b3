# Files and folders.

struct SystemError <: Exception
    msg::String
end

struct IOError <: Exception
    msg::String
end

# The number and the string of a service, unless it has failed to do this to that file.
function file_answer(Error, action, path, (is_done, number, text))
    is_done || throw(Error(string("cannot ", action, " ", repr(path), ": ", text)))
    return number, text
end

struct IOStream <: IO
    handle::Int
    path::String
    is_readable::Bool
    is_writable::Bool
end

const stdin = IOStream(0, "stdin", true, false)

open(path::AbstractString, mode::AbstractString; lock=true) = generally(open_in_mode, path, mode)

function open_in_mode(path, mode)
    mode in ("r", "r+", "w", "w+", "a", "a+") ||
        argument_error(repr(mode), " is not a mode; use r, w or a, with or without +")
    read, truncate, append = mode[1] == 'r', mode[1] == 'w', mode[1] == 'a'
    is_both = ncodeunits(mode) == 2
    return open(path; read=read | is_both, write=!read | is_both, truncate, append)
end

function open(path::AbstractString; lock=true, read=nothing, write=nothing, create=nothing,
    truncate=nothing, append=nothing)
    is_only_written = write === true && read !== true && append !== true
    appends, truncates = append === true, something(truncate, is_only_written)
    writes = something(write, truncates | appends)
    reads, creates = something(read, !writes), something(create, truncates | appends)
    letters = ((reads, "r"), (writes, "w"), (creates, "c"), (truncates, "t"), (appends, "a"))
    mode = Core.string(map(it -> made(it[1] ? it[2] : ""), letters)...)
    name = made(String(path))
    handle = file_answer(SystemError, "open", name, Core.perform("file.open", name, mode))[1]
    return IOStream(handle, name, reads, writes)
end

function open(f::Union{Function,Type}, arguments...; keywords...)
    io = open(arguments...; keywords...)
    try
        return f(io)
    finally
        close(io)
    end
end

close(io::IOStream) = (file_answer(SystemError, "write to", io.path, Core.perform("file.close", io.handle)); nothing)
flush(io::IOStream) = (file_answer(SystemError, "write to", io.path, Core.perform("file.flush", io.handle)); nothing)
isopen(io::IOStream) = Core.perform("file.is_open", io.handle)[2] != 0
isreadable(io::IOStream) = io.is_readable && isopen(io)
iswritable(io::IOStream) = io.is_writable && isopen(io)

emit(io::IOStream, text) = generally(write_to_file, io, text)

function write_to_file(io, text)
    io.is_writable || argument_error(repr(io.path), " was not opened for writing")
    file_answer(SystemError, "write to", io.path, Core.perform("file.write", io.handle, text))
    return nothing
end

function reading_answer(io, service, number)
    io.is_readable || argument_error(repr(io.path), " was not opened for reading")
    return file_answer(SystemError, "read", io.path, Core.perform(service, io.handle, number))
end

next_byte(io::IOStream) = reading_answer(io, "file.peek", 0)[1]
take_bytes(io::IOStream, count) = reading_answer(io, "file.read", count)[2]
take_until(io::IOStream, byte) = reading_answer(io, "file.read_until", byte)[2]

# From the start, the position or the end, which are 0, 1 and 2.
move_in_file(io, offset, origin) = file_answer(SystemError, "seek in", io.path,
    Core.perform("file.seek", io.handle, Int(offset), origin))[1]
position(io::IOStream) = move_in_file(io, 0, 1)
seek(io::IOStream, position::Integer) = (move_in_file(io, position, 0); io)
seekend(io::IOStream) = (move_in_file(io, 0, 2); io)

read(path::AbstractString, ::Type{String}) =
    file_answer(SystemError, "read", String(path), Core.perform("file.contents", String(path)))[2]
read(path::AbstractString, how...) = open(io -> read(io, how...), path)
read!(path::AbstractString, A) = open(io -> read!(io, A), path)
readline(path::AbstractString; keep::Bool=false) = open(io -> readline(io; keep), path)
# All is read at once, so a loop that ends early leaves no file open.
eachline(path::AbstractString; keep::Bool=false) = eachline(IOBuffer(read(path, String)); keep)
write(path::AbstractString, parts...) = open(io -> write(io, parts...), path, "w")

file_fact(service, parts) = Core.perform(service, joinpath(parts...))[2]
isfile(parts::AbstractString...) = file_fact("file.is_file", parts) != 0
isdir(parts::AbstractString...) = file_fact("file.is_folder", parts) != 0
ispath(parts::AbstractString...) = file_fact("file.exists", parts) != 0
filesize(parts::AbstractString...) = file_fact("file.size", parts)

# The string that a service gives for a path.
on_path(action, service, path, arguments...) =
    file_answer(IOError, action, String(path), Core.perform(service, String(path), arguments...))[2]

mkdir(path::AbstractString) = (on_path("make the folder", "file.make_folder", path); path)
mkpath(path::AbstractString) = (on_path("make the folder", "file.make_folders", path); path)
rm(path::AbstractString; force::Bool=false, recursive::Bool=false) =
    (on_path("remove", "file.remove", path, force, recursive); nothing)
touch(path::AbstractString) = (close(open(path, "a")); path)
realpath(path::AbstractString) = on_path("find", "file.real_path", path)
pwd() = realpath(".")
cd(path::AbstractString) = (on_path("enter", "file.enter", path); nothing)

function cd(f::Function, path::AbstractString)
    before = pwd()
    cd(path)
    try
        return f()
    finally
        cd(before)
    end
end

cp(source::AbstractString, target::AbstractString; force::Bool=false) =
    transfer_file("copy", "file.copy", source, target, force)
mv(source::AbstractString, target::AbstractString; force::Bool=false) =
    transfer_file("move", "file.rename", source, target, force)

function transfer_file(action, service, source, target, force)
    if ispath(target)
        force || argument_error(repr(target), " exists; replace it with `force=true`")
        realpath(source) == realpath(target) && argument_error(repr(target), " is its own source")
    end
    on_path(action, service, source, String(target))
    return target
end

function readdir(path::AbstractString=pwd(); join::Bool=false, sort::Bool=true)
    names = terminated_items(on_path("list", "file.list", path))
    return join ? String[joinpath(path, name) for name in names] : names
end

# The strings of a service's list.
terminated_items(text) = String[item for item in split(text, '\0')[1:end-1]]

tempdir() = Core.ask("process.temporary_folder")[3]
tempname(parent::AbstractString=tempdir(); cleanup::Bool=true, suffix::AbstractString="") =
    on_path("make a file in", "file.unused_name", parent) * suffix
mktempdir(parent::AbstractString=tempdir(); prefix::AbstractString="jl_", cleanup::Bool=true) =
    on_path("make a folder in", "file.make_temporary_folder", parent, String(prefix))
mktemp(parent::AbstractString=tempdir(); cleanup::Bool=true) =
    (path = tempname(parent); (path, open(path, "w+")))

function mktempdir(f::Function, parent::AbstractString=tempdir(); prefix::AbstractString="jl_")
    path = mktempdir(parent; prefix)
    try
        return f(path)
    finally
        rm(path; force=true, recursive=true)
    end
end

function mktemp(f::Function, parent::AbstractString=tempdir())
    path, io = mktemp(parent)
    try
        return f(path, io)
    finally
        close(io)
        rm(path; force=true)
    end
end
