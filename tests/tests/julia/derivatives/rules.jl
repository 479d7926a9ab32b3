using Zygote, ChainRulesCore

clipped(x; limit=1) = x
function ChainRulesCore.rrule(::typeof(clipped), x; limit=1)
    return clipped(x), dy -> (NoTangent(), clamp.(unthunk(dy), -limit, limit))
end

stepped(x, scale) = round(x) * scale
ChainRulesCore.rrule(::typeof(stepped), x::Real, scale) =
    stepped(x, scale), dy -> (NoTangent(), dy * scale, ZeroTangent())

struct Gain
    factor::Float64
end
(gain::Gain)(v) = gain.factor .* v
ChainRulesCore.rrule(gain::Gain, v) =
    gain(v), dy -> (Tangent{Gain}(factor=-sum(dy .* v)), Thunk(() -> 7 .* dy))

cube(x) = x^3
ChainRulesCore.rrule(::typeof(cube), x) = cube(x), dy -> (NoTangent(), 3x^2 * dy)

function assert_a_rule_need_not_be_linear(x)
    @assert gradient(v -> sum(3 .* x .* clipped(v)), x)[1] == clamp.(3x, -1, 1)
    @assert gradient(v -> sum(3 .* x .* clipped(v; limit=2)), x)[1] == clamp.(3x, -2, 2)
    @assert gradient(v -> sum(3 .* x .* clipped.(v)), x)[1] == clamp.(3x, -1, 1)
end

function assert_rules_in_loops(x)
    function total(v, scale)
        result = 0.0
        for t in v
            t > 0 && (result += stepped(t, scale))
        end
        return result
    end
    @assert gradient(total, x, 2.0) == (2.0 .* (x .> 0), nothing)
end

function assert_a_rule_for_a_callable_struct(x)
    of_gain, of_x = gradient((gain, v) -> sum(gain(v)), Gain(2), x)
    @assert of_gain.factor ≈ -sum(x) && of_x == fill(7, 24)
end

test_rule_twice(x) = sum(sin.(cube.(x)))

function assert_a_pullback_has_its_effects_when_called(x)
    calls, seen = Ref(0), zero(x)
    watch(dy) = (calls[] += 1; seen .= dy; dy)
    value, back = pullback(v -> sum(abs2, Zygote.hook(watch, v)), x)
    @assert calls[] == 0
    back(1.0)
    @assert back(3.0)[1] == seen == 6x && calls[] == 2
    gradient(v -> v[1] > 9 ? sum(Zygote.hook(watch, v)) : sum(v), x)
    gradient(v -> (Zygote.hook(watch, v); sum(v)), x)
    @assert calls[] == 2
    for k in 1:count(>(-2), x)
        gradient(v -> k * sum(k > 20 ? Zygote.hook(watch, v) : v), x)
    end
    @assert calls[] == 6 && seen == fill(24, 24)
    jacobian(v -> Zygote.hook(watch, v)[1:3], x)
    @assert calls[] == 9
end

function assert_a_pullback_checks_its_own_cotangent(x)
    checked(dy) = (@assert all(dy .> 0); sqrt.(dy))
    @assert gradient(v -> 4sum(Zygote.hook(checked, v)), x)[1] == fill(2, 24)
    @assert gradient(v -> 4sum(t -> t > 0 ? Zygote.hook(checked, t) : 0.0, v), x)[1] == 2 .* (x .> 0)
end
