# The process: its arguments, its variables and its end.

const ARGS = terminated_items(Core.ask("process.arguments")[3])
const PROGRAM_FILE = Core.program_file()
isinteractive() = false
exit(code::Integer=0) =
    (Core.perform("process.exit", Int(code)); error("the process has not ended"))

# Julia would have gone on, so no `catch` sees this.
refuse_when_reached(message) = (Core.perform("process.refuse", message); error(message))

# Takes what a function under `@main` returns.
exit_on_failure(code::Union{Nothing,Integer}) = something(code, 0) == 0 ? nothing : exit(code)

struct EnvDict end
const ENV = EnvDict()

function get(f::Function, ::EnvDict, name::AbstractString)
    is_set, _, value = Core.ask("process.variable", String(name))
    return is_set ? value : f()
end

get(variables::EnvDict, name::AbstractString, default) = get(Returns(default), variables, name)
getindex(variables::EnvDict, name::AbstractString) =
    get(() -> throw(KeyError(name)), variables, name)
haskey(variables::EnvDict, name::AbstractString) = get(variables, name, nothing) !== nothing
setindex!(variables::EnvDict, value, name::AbstractString) =
    (Core.perform("process.set_variable", String(name), true, string(value)); variables)
delete!(variables::EnvDict, name::AbstractString) =
    (Core.perform("process.set_variable", String(name), false); variables)
