using Plots, LaTeXStrings
import DataFrames: DataFrame
import PyPlot as plt

struct Report
    table::DataFrame
end
rows(table::DataFrame) = size(table, 1)
Plots.plot(report::Report) = plt.figure()
draw(r::Float64) = plot([area(r)]; title="area")

area(r::Float64) = π * r^2

#? area(1.5)
