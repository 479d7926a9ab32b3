# The training loop, and tests for when to leave it.

import Optimise, Train

public adjust!, DataLoader, destructure, early_stopping, freeze!, hessian, jacobian, patience, plateau,
    pullback, setup, thaw!, train!, trainable, trainables, update!, withjacobian

# Flux's loops drop the model that a step returns, so each weight has to change where it is.
function setup(rule, model)
    all_of(!is_view, parameters(model)) || error("a weight is a view, so it cannot be trained; `copy` it")
    return Optimisers.setup(rule, model)
end

train!(loss, model, data, rule::AbstractRule) = train!(loss, model, data, setup(rule, model))

function train!(loss, model, data, optimiser)
    for (number, batch) in enumerate(data)
        value, (slopes,) = withgradient(m -> batch isa Tuple ? loss(m, batch...) : loss(m, batch), model)
        isfinite(first(value)) ||
            throw(DomainError(first(value), string("the loss of batch ", number, " is not finite")))
        update!(optimiser, model, slopes)
    end
end

function patience(predicate, wait)
    streak = Ref(0)
    return (arguments...) -> (streak[] = predicate(arguments...) ? streak[] + 1 : 0) >= wait
end

function early_stopping(f, delay; distance=-, init_score=Inf, min_dist=0)
    best = Ref(float(init_score))
    return patience(delay) do arguments...
        score = f(arguments...)
        gain = distance(best[], score)
        gain < 0 || (best[] = score)
        gain < min_dist
    end
end

function plateau(f, width; distance=-, init_score=Inf, min_dist=1f-6)
    latest = Ref(float(init_score))
    return patience(width) do arguments...
        before, latest[] = latest[], f(arguments...)
        abs(distance(before, latest[])) < min_dist
    end
end
