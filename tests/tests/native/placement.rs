use julia_xla::ndarray::{Array1, Array2, Array4, array};
use julia_xla::{ErrorKind, julia};

julia! {
    using Flux

    energy(v::Vector{Float64}) = sum(abs2, v)
    positives(v::Vector{Float64}) = filter(>(0), v)
    count_positives(v::Vector{Float64}) = length(filter(>(0), v))

    function histogram(v::Vector{Int})
        counts = zeros(Int, 10)
        for x in v
            counts[x] += 1
        end
        counts
    end

    function squares(v::Vector{Int})
        w = similar(v)
        for k in eachindex(v)
            w[k] = v[k]^2
        end
        w
    end

    function eliminate(A::Matrix{Float64})
        U, n = copy(A), size(A, 1)
        for k in 1:n-1
            U[k+1:n, k:n] .-= U[k+1:n, k] ./ U[k, k] .* U[k:k, k:n]
        end
        U[n, n]
    end

    function descend(start::Vector{Float64})
        w, losses = copy(start), Float64[]
        while isempty(losses) || losses[end] > 0.01
            loss, slopes = Flux.withgradient(w -> sum(abs2, w), w)
            w .-= 0.25 .* slopes[1]
            push!(losses, loss)
        end
        losses
    end

    function blur_until_flat(image::Array{Float32,4})
        peaks = [maximum(image)]
        while peaks[end] > 1
            image = conv(image, fill(0.0625f0, 3, 3, 1, 1); pad=1)
            push!(peaks, maximum(image))
        end
        peaks
    end

    function online_fit(samples::Vector{Float64})
        w, seen = 0.0, Float64[]
        for x in samples
            push!(seen, x)
            w -= gradient(w -> sum(abs2, seen .- w), w)[1] / (2 * length(seen))
        end
        w
    end

    function halvings(v::Vector{Int})
        map(v) do n
            count = 0
            while iseven(n)
                n, count = div(n, 2), count + 1
            end
            count
        end
    end

    using FFTW

    function running_spectra(x::Vector{Float64})
        totals = Float64[]
        for n in 1:length(x)
            doubled = conv(reshape(x[1:n], :, 1, 1), fill(2.0, 1, 1, 1))
            push!(totals, sum(abs, fft(x[1:n])) + sum(doubled))
        end
        totals
    end
}

#[test]
fn an_array_program_is_one_module() {
    assert_eq!(energy::placement(&array![1., 2.]).unwrap(), "one XLA module");
}

#[test]
fn host_code_says_why_and_serves_all_sizes() {
    let text = positives::placement(&array![1.]).unwrap();
    assert!(text.starts_with("native code on the host, with 0 regions in XLA\n"), "{text}");
    assert!(text.contains("in positives at tests/tests/native/placement.rs:8"), "{text}");
    for n in 0..20 {
        let v = Array1::from_iter((0..n).map(|k| f64::from(k - 4)));
        assert_eq!(positives(&v).unwrap().len(), (n - 5).max(0) as usize);
    }
    assert_eq!(positives::compilations(), 1);
}

#[test]
fn a_scalar_loop_is_host_code_unless_it_is_vectorised() {
    let v = Array1::from_shape_fn(10_000, |k| k as i64 % 10 + 1);
    assert!(histogram::placement(&v).unwrap().ends_with("most of its work is in scalar loops"));
    assert_eq!(histogram(&v).unwrap().to_ndarray().unwrap(), Array1::from_elem(10, 1000));
    assert!(histogram::export(&v).unwrap().stablehlo().contains("stablehlo.while"));
    assert_eq!(squares::placement(&v).unwrap(), "one XLA module");
}

#[test]
fn a_map_whose_elements_loop_for_different_times_is_host_code() {
    let v = Array1::from_iter(1..=1000_i64);
    let text = halvings::placement(&v).unwrap();
    assert!(text.contains("most of its work is in scalar loops"), "{text}");
    assert_eq!(
        halvings(&v).unwrap().to_ndarray().unwrap(),
        v.mapv(|n| i64::from(n.trailing_zeros()))
    );
}

#[test]
fn a_loop_whose_sizes_change_is_unrolled_only_while_it_is_short() {
    let matrix = |n| Array2::from_shape_fn((n, n), |(i, j)| (i.min(j) + 1) as f64);
    assert_eq!(eliminate::placement(&matrix(4)).unwrap(), "one XLA module");
    assert!(eliminate::placement(&matrix(100)).unwrap().starts_with("native code"));
    assert_eq!((eliminate(&matrix(4)).unwrap(), eliminate(&matrix(100)).unwrap()), (1., 1.));
}

#[test]
fn a_gradient_or_a_convolution_is_a_region() {
    let (start, image) = (array![1., 1.], Array4::from_elem((5, 5, 1, 1), 4_f32));
    let expected = "native code on the host, with 1 regions in XLA";
    assert_eq!(descend::placement(&start).unwrap().lines().next(), Some(expected));
    assert_eq!(blur_until_flat::placement(&image).unwrap().lines().next(), Some(expected));
    let losses = descend(&start).unwrap().to_ndarray().unwrap();
    assert_eq!(losses, array![2., 0.5, 0.125, 0.03125, 0.007_812_5]);
    let peaks = blur_until_flat(&image).unwrap().to_ndarray().unwrap();
    assert_eq!(peaks.slice(julia_xla::ndarray::s![..3]), array![4., 2.25, 1.265_625]);
}

#[test]
fn a_gradient_over_growing_data_does_not_compile_at_each_trip() {
    let mean = online_fit(&Array1::range(1., 61., 1.)).unwrap();
    assert!((mean - 30.5).abs() < 1e-12, "{mean}");
    // The function itself, two modules and the tape.
    assert_eq!(online_fit::compilations(), 4);
}

#[test]
fn nor_does_a_transform_or_a_convolution() {
    let totals = running_spectra(&Array1::ones(60)).unwrap().to_ndarray().unwrap();
    let is_right = |(k, total): (usize, &f64)| (total - 3. * (k + 1) as f64).abs() < 1e-9;
    assert!(totals.len() == 60 && totals.iter().enumerate().all(is_right), "{totals}");
    // The function itself, and for each of the two regions, two modules and host code.
    assert_eq!(running_spectra::compilations(), 7);
}

#[test]
fn what_needs_one_module_names_the_line_that_prevents_it() {
    let v = array![1., -2.];
    let errors = [count_positives::hlo(&v).map(drop), count_positives::export(&v).map(drop)];
    for error in errors.map(Result::unwrap_err) {
        assert_eq!((error.kind(), error.trace()[0].line()), (ErrorKind::ArgumentError, 9));
        assert!(error.message().starts_with("`count_positives` is not one XLA module, since"));
    }
}

mod large {
    julia_xla::julia! {
        using Zygote
        export widening, longer_window

        samples(n) = [sin(i + 3j) for i in 1:300, j in 1:n]
        loss(w, x) = sum(abs2, tanh.(transpose(w) * x) .- 1) / size(x, 2)
        slope(w, x) = (y = tanh.(transpose(x) * w); x * (2 .* (y .- 1) .* (1 .- y .^ 2)) ./ size(x, 2))

        function widening(last::Int)
            x, w, errors = samples(30), cos.(1:300) ./ 50, Float64[]
            while size(x, 2) < last
                x = hcat(x, x[:, end] .* 0.9 .+ x[:, 1])
                push!(errors, maximum(abs, gradient(w -> loss(w, x), w)[1] .- slope(w, x)))
            end
            errors
        end

        function longer_window(last::Int)
            x, w, errors = samples(100), cos.(1:300) ./ 50, Float64[]
            for t in 31:last
                found = gradient(w -> loss(w, x[:, 1:t]), w)[1]
                push!(errors, maximum(abs, found .- slope(w, x[:, 1:t])))
            end
            errors
        end
    }
}

#[test]
fn a_large_gradient_shares_modules_between_the_sizes_of_a_loop() {
    for errors in [large::widening(90), large::longer_window(90)] {
        let errors = errors.unwrap().to_ndarray().unwrap();
        assert!(errors.len() == 60 && errors.iter().all(|&it| it < 1e-12), "{errors}");
    }
    // The function itself, two exact sizes, and the buckets that end at 48, 64 and 96.
    assert_eq!([large::widening::compilations(), large::longer_window::compilations()], [6, 6]);
}
