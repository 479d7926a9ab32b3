//! Valid Julia outside the subset, each with the way round.

use julia_xla::julia;

julia! {
    prints(x::Int) = display(x)
    shows(x::Int) = @info x
    wide(x::Int) = BigInt(x)
    quoted(x::Int) = :(x + 1)

    function guarded(x::Int)
        try
            div(1, x)
        catch
            0
        else
            1
        end
    end
}

julia! {
    macro twice(x)
        x
    end

    for i in 1:3
    end

    last_definition(x) = x
}

fn main() {}
