# A generator with no seed neither follows the default one nor moves it.
using Random

function apart(seed::Int)
    Random.seed!(seed)
    plain = rand()
    Random.seed!(seed)
    differ = rand(MersenneTwister()) != rand(MersenneTwister())
    unmoved = rand() == plain
    reseeded() = (Random.seed!(seed); Random.seed!(); rand())
    return differ, unmoved, reseeded() != reseeded()
end
#? apart(1)

both_signs(low::Int, high::Int) = (v = rand(low:high, 200); (any(>(0), v), any(<(0), v)))
#? both_signs(typemin(Int), typemax(Int))
