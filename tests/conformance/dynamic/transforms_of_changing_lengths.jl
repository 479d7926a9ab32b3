using FFTW, NNlib

function spectra(x::Vector{Float64})
    totals = Float64[]
    for n in 1:length(x)
        columns = [x[1:n] reverse(x[1:n])]
        push!(totals, sum(k * abs(z + 1) for (k, z) in enumerate(fft(columns))))
    end
    return totals
end

function smoothed(x::Vector{Float64})
    totals = Float64[]
    for n in 3:length(x)
        y = conv(reshape(x[1:n], :, 1, 1), reshape([1.0, 2, 4], :, 1, 1))
        push!(totals, sum(abs2, y))
    end
    return totals
end

#? spectra(sin.(1.0:37))
#? smoothed(cos.(1.0:12))
