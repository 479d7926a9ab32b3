# Functions that take code apart and build it. They are no entries, whatever their signatures.
const RULES = Dict(:sin => x -> :(cos($x)), :exp => x -> :(exp($x)))

derivative(::Number, x) = 0
derivative(name::Symbol, x) = name == x ? 1 : 0
function derivative(ex::Expr, x)
    Meta.isexpr(ex, :call) || error("cannot differentiate $ex")
    f, operands... = ex.args
    slopes = derivative.(operands, x)
    f in (:+, :-) && return Expr(:call, f, slopes...)
    if f == :*
        terms = map(eachindex(operands)) do k
            factors = copy(operands)
            factors[k] = slopes[k]
            :(*($(factors...)))
        end
        return foldl((a, b) -> :($a + $b), terms)
    end
    f == :^ && return :($(operands[2]) * $(operands[1])^$(operands[2] - 1) * $(slopes[1]))
    return :($(RULES[f](operands[1])) * $(slopes[1]))
end

macro slope(ex, x)
    esc(derivative(ex, x))
end

taylor(n::Int) = [(-1)^k // factorial(2k + 1) for k in 0:n]
variable(k::Int) = Symbol("x_", k)
macro sine(x, n)
    names = [gensym(variable(k)) for k in 1:2]
    sum_of_terms = mapfoldr(float, (c, rest) -> :($c + $(names[2]) * $rest), taylor(n))
    return :(let $(names[1]) = $(esc(x))
        $(names[2]) = $(names[1])^2
        $(names[1]) * $sum_of_terms
    end)
end

walk(f, x) = f(x)
walk(f, ex::Expr) = f(Expr(ex.head, map(part -> walk(f, part), ex.args)...))
macro unroll(loop)
    @assert loop.head === :for "a loop is needed"
    name, range = loop.args[1].args
    from, to = range.args[2:end]
    return esc(Expr(:block, [walk(x -> x === name ? k : x, loop.args[2]) for k in from:to]...))
end

macro pipe(block)
    steps = filter(x -> !(x isa LineNumberNode), block.args)
    return esc(reduce(steps) do value, step
        step isa Symbol ? :($step($value)) : (call = deepcopy(step); insert!(call.args, 2, value); call)
    end)
end

macro memoize(definition)
    call, body = definition.args
    cache = Dict{Int,Int}()
    return esc(:($call = get!(() -> $body, $cache, $(call.args[2]))))
end
@memoize function fibonacci(n)
    n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2)
end

macro digits_str(text, flag="")
    digits = [c - '0' for c in text if isdigit(c)]
    return Tuple(flag == "r" ? reverse(digits) : digits)
end
macro formula_str(text)
    esc(Meta.parse(text))
end

macro same_text(ex, text)
    string(ex) == text
end

function helpers(x::Float64)
    total = 0.0
    @unroll for k in 1:3
        total += k * x
    end
    piped = @pipe begin
        x
        max(2)
        sqrt
    end
    return @slope(x * sin(x^2) - exp(2x), x), @sine(x, 6), total, piped, digits"1-23", digits"45"r,
        formula"2x + 1", @same_text(a[end] * (b + 1) > f(:c, "d"), "a[end] * (b + 1) > f(:c, \"d\")"),
        @__LINE__, @static(VERSION >= v"1.6" ? 1 : @unknown), nameof_module()
end
nameof_module() = (@__MODULE__).fibonacci(30)

#? helpers(0.7)
