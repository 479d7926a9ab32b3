# Functions of real numbers.

const REALS = (0, -0.0, 1, -1, 0.5, -0.25, 2)
const PAIRS = ((0, 0), (1, 1), (-1, 1), (0, 1), (1, 0), (-1, 0), (0, -1), (2, 0.75), (-1, -1))

#? sin cos tan sec csc cot sinc cosc at REALS
#? abs at REALS as x -> 0
#? max at PAIRS as (x, y) -> y
