# A string that a handler or a closure shares is of one type, however many shapes it takes.
function appended_in_handlers(n::Int)
    text = n > 2 ? "ab" : string(n, "c")
    try
        n > 0 && (text *= "x")
        n > 1 && (text *= string(n))
        n > 3 && (text *= 'y')
        div(1, n - 4)
        text *= "z"
    catch
        text *= "!"
    end
    collect(codeunits(text))
end

function named_by_a_closure(n::Int)
    name = ""
    function choose(k)
        name = k == 1 ? "one" : k == 2 ? "two" : k == 3 ? "three" : k == 4 ? "four" :
               k == 5 ? "five" : k == 6 ? "six" : k == 7 ? "seven" : k == 8 ? "eight" :
               k == 9 ? "nine" : k == 10 ? "ten" : k == 11 ? "eleven" : k == 12 ? "twelve" : "many"
    end
    choose(n)
    collect(codeunits(name))
end

#? appended_in_handlers(1)
#? appended_in_handlers(4)
#? named_by_a_closure(7)
#? named_by_a_closure(40)
