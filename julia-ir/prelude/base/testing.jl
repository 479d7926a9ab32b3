# What the macros of `Test` call. The runtime counts the outcomes and lays out their table.
#
# The outcome of a test is one of these numbers, and the lines that its report ends with.

const TEST_PASSED = 0
const TEST_FAILED = 1
const TEST_ERRED = 2
const TEST_BROKEN = 3

const place_in_source = Core.place_in_source

struct TestSetException <: Exception
    msg::String
end

struct FallbackTestSetException <: Exception
    msg::String
end

outcome_of_test(holds::Bool) = (holds ? TEST_PASSED : TEST_FAILED, made(""))
outcome_of_test(x) = (TEST_ERRED, made(string("   Not a Bool: ", quoted_in_report(x), "\n")))
interrupted_test() = (TEST_ERRED, latest_exception())
latest_exception() = made(string("      Thrown: ", Core.ask("run.caught")[3], "\n"))

function compared_in_test(sign, compare, a, b; keywords...)
    holds = compare(a, b; keywords...)
    (holds isa Bool && !holds) || return outcome_of_test(holds)
    evaluated = string(generally(quoted_in_report, a), " ", sign, " ",
        generally(quoted_in_report, b))
    return TEST_FAILED, made(string("   Evaluated: ", evaluated, "\n"))
end

# No test should fail to compile for want of a way to print its values.
function quoted_in_report(x)
    Core.has_one_type(x) || return made(Core.call_on_each_type(quoted_in_report, x))
    is_simple(T) = T <: Union{Primitive,Complex{<:Primitive},Rational,Textual,Symbol,Nothing}
    is_quoted = x isa Union{AbstractArray,Tuple} ? is_simple(eltype(x)) : is_simple(typeof(x))
    return is_quoted || x isa Type ? repr(x) : string("a ", typeof(x))
end

function expect_exception(work, expected)
    try
        Core.call_or_throw(work, expected isa Type ? expected : Exception)
    catch thrown
        is_expected(expected, thrown) && return TEST_PASSED, made("")
        return TEST_FAILED, made(string(expectation(expected), latest_exception()))
    end
    return TEST_FAILED, made(string(expectation(expected), "  Nothing was thrown\n"))
end

expectation(expected) =
    string("    Expected: ",
        expected isa Union{Type,Exception} ? expected : quoted_in_report(expected), "\n")

is_expected(T::Type, thrown) = thrown isa T
is_expected(e::Exception, thrown) =
    thrown isa typeof(e) && exception_message(thrown) == exception_message(e)
is_expected(sought::Union{AbstractString,Regex}, thrown) =
    occursin(sought, sprint(showerror, thrown))
is_expected(f::Function, thrown) = f(sprint(showerror, thrown))
is_expected(each::Union{Tuple,AbstractVector}, thrown) = all(it -> is_expected(it, thrown), each)

skip_test() = (Core.perform("test.record", TEST_BROKEN, ""); nothing)

function record_test((kind, detail), is_broken::Bool, (expression, place))
    is_broken && kind != TEST_PASSED && return skip_test()
    reason = is_broken ? made("  It is marked as broken, but has passed\n") : detail
    return generally(count_test, is_broken ? TEST_ERRED : kind, reason, expression, place)
end

function count_test(kind, detail, expression, place)
    is_in_set, _, name = Core.perform("test.record", kind, place)
    kind == TEST_PASSED && return nothing
    is_in_set && print(name, ": ")
    print(kind == TEST_FAILED ? "Test Failed" : "Error During Test", " at ", place, "\n")
    print("  Expression: ", expression, "\n", detail, "\n")
    is_in_set || throw(FallbackTestSetException(string("the test at ", place, " did not pass")))
    return nothing
end

begin_test_set(name, is_verbose::Bool=false) =
    (Core.perform("test.begin", string(name), is_verbose); nothing)
interrupt_test_set(place) =
    generally(count_test, TEST_ERRED, latest_exception(), "the code between the tests", place)

function end_test_set()
    _, failures, table = Core.perform("test.end")
    print(table)
    failures == 0 || throw(TestSetException(
        string(failures, " of the tests did not pass, at ", Core.perform("test.failures")[3])))
    return nothing
end

# `@inferred`, by what this compiler infers.
function of_inferred_type(x, allowed=Union{})
    inferred = Core.result_type(identity, x)
    others = filter(T -> !(T <: allowed), Core.union_members(inferred))
    length(others) <= 1 || error("the result is a ", typeof(x), ", but was inferred as ", inferred)
    return x
end
