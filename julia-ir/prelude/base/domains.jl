# The domains of real functions. Each check gives its argument back or throws, and lets NaN pass.
# Graph building drops a check if it can bound the argument.

function not_negative(name, x)
    x < zero(x) &&
        throw(DomainError(x, string("`", name, "` of a negative number is not real; make it complex")))
    return x
end

function at_least(name, least, x)
    x < oftype(x, least) &&
        throw(DomainError(x, string("`", name, "` is real only from ", least, " up")))
    return x
end

function within_one(name, x)
    abs(x) > one(x) && throw(DomainError(x, string("`", name, "` is real only from -1 to 1")))
    return x
end

function finite_angle(x)
    isinf(x) && throw(DomainError(x, "an infinite angle has no sine, cosine or tangent"))
    return x
end

function real_base(x, exponent)
    (x < zero(x)) & (Core.floor(exponent) < exponent) &&
        throw(DomainError(x, "a fractional power of a negative number is not real; make it complex"))
    return x
end
