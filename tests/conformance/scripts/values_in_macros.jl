mutable struct Mark
    number::Int
end

macro measured()
    marks = [Mark(1), Mark(1)]
    seen = Set(marks)
    marks[1].number = 2
    answers = (length(seen), marks[1] in seen, isassigned([1, 2], 2), isless(-0.0, 0.0), length(resize!(Any[1], 3)))
    return :($answers)
end

println(@measured)
