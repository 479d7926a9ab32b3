# The macros of Zygote, ChainRulesCore, Optimisers and Flux.

macro ignore_derivatives(code)
    return :(without_derivatives(() -> $(esc(code))))
end

macro ignore(code)
    return :(without_derivatives(() -> $(esc(code))))
end

# Whatever is never used is dropped when the program is compiled.
macro thunk(code)
    return esc(code)
end

macro lazy(code)
    return esc(:(@__dot__ $code))
end

has_head(code, head) = code isa Expr && code.head === head

# A signature as its callee, its keywords, its other parameters and its type variables.
function signature_parts(signature)
    variables = Any[]
    while has_head(signature, :where)
        append!(variables, signature.args[2:end])
        signature = signature.args[1]
    end
    has_head(signature, :call) || error("a rule starts with a call, such as `f(x)`")
    parameters = signature.args[2:end]
    keywords = filter(it -> has_head(it, :parameters), parameters)
    return signature.args[1], keywords, filter(it -> !has_head(it, :parameters), parameters), variables
end

# The method of `declared_rule` for a signature. `own` names the callee.
function rule_method(callee, own, keywords, parameters, variables, body)
    first = has_head(callee, :(::)) ? esc(callee) : :($own::callee_type($(esc(callee))))
    call = Expr(:call, :(::typeof(declared_rule)), keywords..., first, parameters...)
    return Expr(:function, isempty(variables) ? call : Expr(:where, call, map(esc, variables)...), body)
end

macro adjoint(definition)
    callee, keywords, parameters, variables = signature_parts(definition.args[1])
    body = quote
        value, back = (() -> $(esc(definition.args[2])))()
        $(has_head(callee, :(::))) && return value, back
        return value, dy -> (slopes = back(dy); slopes === nothing ? nothing : (nothing, slopes...))
    end
    return rule_method(callee, :f, map(esc, keywords), map(esc, parameters), variables, body)
end

# Gives a name to each parameter that has only a type.
function named_parameter(parameter, position)
    has_head(parameter, :...) && return Expr(:..., named_parameter(parameter.args[1], position))
    is_unnamed = has_head(parameter, :(::)) && length(parameter.args) == 1
    return is_unnamed ? Expr(:(::), Symbol(:argument, position), parameter.args[1]) : parameter
end

parameter_use(parameter) = has_head(parameter, :...) ? Expr(:..., parameter_use(parameter.args[1])) :
                           has_head(parameter, :(::)) ? parameter.args[1] : parameter

macro non_differentiable(signature)
    callee, _, given, variables = signature_parts(signature)
    parameters = Any[named_parameter(given[k], k) for k in 1:length(given)]
    body = :((f($(map(it -> esc(parameter_use(it)), parameters)...); keywords...), nothing))
    return rule_method(callee, :f, Any[Expr(:parameters, :(keywords...))], map(esc, parameters), variables, body)
end

# Each of `slopes` is for one result, and has a term for each argument. `Ω` is the value.
macro scalar_rule(signature, slopes...)
    callee, _, given, variables = signature_parts(signature)
    parameters = Any[it isa Symbol ? Expr(:(::), it, :Number) : it for it in given]
    has_setup = has_head(slopes[1], :macrocall) && slopes[1].args[1] === Symbol("@setup")
    rows = Any[has_head(it, :tuple) ? it.args : Any[it] for it in slopes[1+has_setup:end]]
    term(j, k) = :(slope_term($(esc(rows[j][k])), $(length(rows) == 1 ? :dy : :(dy[$j]))))
    totals = Any[Expr(:call, :+, Any[term(j, k) for j in 1:length(rows)]...) for k in 1:length(given)]
    body = quote
        $(esc(:Ω)) = f($(map(it -> esc(parameter_use(it)), parameters)...))
        $(map(esc, has_setup ? slopes[1].args[3:end] : Any[])...)
        return $(esc(:Ω)), dy -> (nothing, $(totals...))
    end
    return rule_method(callee, :f, Any[], map(esc, parameters), variables, body)
end

has_blank(code) = code === :_ || code isa Expr && any(has_blank, code.args)

filled_in(code, size) =
    code === :_ ? size : code isa Expr ? Expr(code.head, map(it -> filled_in(it, size), code.args)...) : code

callee_name(callee) = has_head(callee, :.) ? callee.args[2].value : callee
is_container(code) = has_head(code, :call) && callee_name(code.args[1]) in (:Chain, :Parallel, :SkipConnection, :Maxout)

# Whether a blank stands in a layer, which is any call of a name with a capital.
function has_blank_layer(code)
    name = has_head(code, :call) ? callee_name(code.args[1]) : nothing
    name isa Symbol && 'A' <= first(string(name)) <= 'Z' && return has_blank(code)
    return code isa Expr && any(has_blank_layer, code.args)
end

# A function from the input of a layer to the layer.
function layer_maker(code)
    x = gensym()
    has_blank(code) || return :($x -> $(esc(code)))
    if is_container(code)
        return :($x -> sized_layers($(esc(code.args[1])), $x, $(map(layer_maker, code.args[2:end])...)))
    end
    any(has_blank_layer, code.args) &&
        error("`@autosize` cannot tell what the layers inside `$(code.args[1])` are given; write their sizes")
    size = gensym()
    return :($(esc(x)) -> let $(esc(size)) = automatic_size($(esc(code.args[1])), $(esc(x)))
        $(esc(filled_in(code, size)))
    end)
end

macro autosize(sizes, model)
    return :($(layer_maker(model))(ones(Float32, $(esc(sizes)))))
end
