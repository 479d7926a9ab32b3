//! What Rust sees of errors, of absurd sizes, of 16-bit floats, and of text as people write it.

use julia_xla::ndarray::{arr0, array};
use julia_xla::{Error, ErrorKind, Streams, Zeros, bf16, f16, julia};

julia_xla::include_julia!("julia/as saved/my model.jl");

julia! {
    using BFloat16s, LinearAlgebra

    quotient(a::Int, b::Int) = div(a, b)
    narrow(x::Float64) = UInt8(x)
    factor(A::Matrix{Float64}) = cholesky(A).U[1, 1]
    invert(A::Matrix{Float64}) = inv(A)
    guarded(x::Int) = (@assert x > 0 "x is $x"; x < 10 || error("too big: ", x); x)
    twice(v::Vector{Float64}) = ((a, b) = deepcopy((v, v)); a[1] = 5; b[1] + v[1])

    half(v::Vector{Float16}, x::Float16) = (v .* x .+ 1, x + 1f0, Float16(2049))
    brain(v::Vector{BFloat16}, x::BFloat16) = (v .* x .+ 1, x + 1f0, BFloat16(257))
}

#[test]
fn each_exception_has_its_kind_and_the_next_call_works() {
    assert_eq!(quotient(1, 0).unwrap_err().kind(), ErrorKind::DivideError);
    assert_eq!(quotient(7, 2).unwrap(), 3);
    let inexact = narrow(2.5).unwrap_err();
    assert_eq!((inexact.kind(), inexact.message()), (ErrorKind::InexactError, "UInt8(2.5)"));
    let indefinite = array![[1., 2.], [2., 1.]];
    assert_eq!(factor(&indefinite).unwrap_err().kind(), ErrorKind::PosDefException);
    let singular = array![[1., 2.], [2., 4.]];
    assert_eq!(invert(&singular).unwrap_err().kind(), ErrorKind::SingularException);
    let asserted = guarded(-3).unwrap_err();
    assert_eq!((asserted.kind(), asserted.message()), (ErrorKind::AssertionError, "x is -3"));
    let raised = guarded(12).unwrap_err();
    assert_eq!((raised.kind(), raised.message()), (ErrorKind::ErrorException, "too big: 12"));
}

#[test]
fn deepcopy_makes_one_copy_of_an_array_that_is_held_twice() {
    assert_eq!(twice(&array![1.]).unwrap(), 6.);
}

#[test]
fn sixteen_bit_floats_keep_their_type_and_round_to_even() {
    let (scaled, wide, tie) =
        half(&array![1., 2.5].mapv(f16::from_f32), f16::from_f32(0.5)).unwrap();
    assert_eq!(scaled.to_ndarray().unwrap().mapv(f16::to_f32), array![1.5, 2.25]);
    assert_eq!((wide, tie.to_f32()), (1.5f32, 2048.));

    let (scaled, wide, tie) =
        brain(&array![1., 2.5].mapv(bf16::from_f32), bf16::from_f32(0.5)).unwrap();
    assert_eq!(scaled.to_ndarray().unwrap().mapv(bf16::to_f32), array![1.5, 2.25]);
    assert_eq!((wide, tie.to_f32()), (1.5f32, 256.));
}

#[test]
fn a_file_from_windows_works_and_reports_its_own_lines() {
    assert_eq!(price(&array![4., 5.], 2).unwrap(), 5.);
    let error = price(&array![4., 5.], 3).unwrap_err();
    assert_eq!(error.trace().iter().map(|at| at.line()).collect::<Vec<_>>(), [3, 6]);
    assert!(error.trace()[0].file().ends_with("as saved/my model.jl"), "{error}");
}

mod sizes {
    use std::process::Command;
    use std::{env, thread};

    use super::*;

    julia! {
        using XLA

        blank(rows::Int, columns::Int) = zeros(rows, columns)
        squares(n::Int) = [k^2 for k in 1:n]
        tiled(v::Vector{Float64}, n::Int) = repeat(v, n, n)
        middle(n::Int, x::Float64) = sort(sin.(x .* (1:n)))[n >> 1]
        shifted(A::Matrix{Float32}) = A .+ 1
        first_batch() = sum(infeed(zeros(2, 2)))
    }

    #[track_caller]
    fn assert_too_large<T: std::fmt::Debug>(result: Result<T, Error>) {
        let error = result.unwrap_err();
        let kinds = [ErrorKind::OutOfMemoryError, ErrorKind::ArgumentError];
        assert!(kinds.contains(&error.kind()), "{error}");
    }

    #[test]
    fn an_absurd_size_is_an_error() {
        for n in [1 << 39, 1 << 41, 1 << 61, i64::MAX] {
            assert_too_large(blank(n, 1));
            assert_too_large(blank(n, n));
            assert_too_large(squares(n));
            assert_too_large(tiled(&array![1., 2.], n));
            assert_too_large(middle(n, 1.));
        }
        for n in [-1, i64::MIN] {
            assert_eq!(blank(n, 1).unwrap_err().kind(), ErrorKind::ArgumentError);
            assert!(squares(n).unwrap().is_empty());
        }
    }

    #[test]
    fn an_empty_array_with_an_absurd_axis_is_an_error() {
        assert_too_large(blank(0, i64::MAX));
        for shape in [(0, usize::MAX), (1 << 62, 0)] {
            assert_too_large(shifted(&Zeros::new(shape)));
            assert_too_large(shifted::hlo(&Zeros::new(shape)));
        }
    }

    #[test]
    fn an_absurd_batch_is_an_error() {
        let one = arr0(1.);
        let batch = one.broadcast((1 << 30, 1 << 30)).unwrap();
        let error = Streams::new().infeed([batch]).run(first_batch).unwrap_err();
        assert!(error.message().contains("OutOfMemoryError"), "{error}");
    }

    #[test]
    fn a_failed_allocation_is_an_error_and_the_next_call_works() {
        const MARKER: &str = "JULIA_XLA_TEST_CHILD";
        if env::var_os(MARKER).is_some() {
            let errors = [
                blank(1 << 30, 1).map(drop),
                middle(1 << 30, 1.).map(drop),
                shifted(&Zeros::new((1 << 30, 2))).map(drop),
            ];
            assert_eq!(errors.map(|it| it.unwrap_err().kind()), [ErrorKind::OutOfMemoryError; 3]);
            return assert_eq!(squares(2).unwrap().to_ndarray().unwrap(), array![1, 4]);
        }
        // Each array takes 8 GiB. The limit is on addresses, of which every arena takes 64 MiB.
        let child = Command::new("sh")
            .args(["-c", r#"ulimit -v 8000000 && exec "$@""#, "sh"])
            .arg(env::current_exe().unwrap())
            .args([thread::current().name().unwrap(), "--exact"])
            .envs([(MARKER, "1"), ("MALLOC_ARENA_MAX", "2")])
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&child.stdout).contains("1 passed"), "{child:?}");
    }
}

mod text {
    use julia_program::ElementType;
    use julia_xla::__private::{Arguments, Entry, Value};

    use super::*;

    julia_xla::include_julia!("julia/awkward_text.jl");

    #[test]
    fn a_message_stays_text() -> Result<(), Error> {
        let message = "a \"quote\", a \\, a\nnew line, {braces} %s \
                       tensor<99999999999999999999xf32> é\0 -1";
        assert_eq!((fail(1)?, fail(-1).unwrap_err().message()), (1, message));
        let convention: serde_json::Value =
            serde_json::from_str(fail::export(1)?.calling_convention()).unwrap();
        let exported = &convention["status"]["exceptions"][0]["message"][0];
        assert_eq!(exported.as_str(), message.strip_suffix("-1"));

        let mut printed = Vec::new();
        Streams::new().print_to(&mut printed).run(|| shout(7))?;
        assert_eq!(printed, b"\"}) \\22\n{7}\n");
        Ok(())
    }

    #[test]
    fn a_name_stays_text() -> Result<(), Error> {
        let (v, name) = (array![4], r#"a "b" {c} tensor<99999999999999999999xf32> é"#);
        assert_eq!((odd(&v, 1)?, odd(&v, 2).unwrap_err().trace()[0].function()), (5, name));
        assert!(odd::hlo(&v, 1)?.before_optimization().contains(r#"a \"b\" {c} tensor<"#));
        Ok(())
    }

    /// Not every system could check out such a file, so it is compiled here from a string.
    #[test]
    fn a_path_stays_text() -> Result<(), Error> {
        let path = "C:\\new \"1\"\n{x} = tensor<99999999999999999999xf32>) é\\";
        let source = julia_ir::Source::new(path, "seventh(x::Int) = div(7, x)");
        let mut compiled = julia_ir::compile(source, julia_ir::Mode::File, None);
        let entry = Entry::from_program(compiled.interface.entries.remove(0).program);
        let call = |x| entry.call_dynamic(&mut [Value::scalar(ElementType::I64, x)]);
        assert_eq!(call(2)?[0].to_bits()?, [3]);
        assert_eq!(call(0).unwrap_err().trace()[0].file(), path);

        let mut arguments = Arguments::default();
        arguments.scalar(&2_i64);
        let hlo = entry.hlo(arguments)?;
        assert!(hlo.before_optimization().contains(r#"C:\\new \"1\"\n{x} = tensor<"#), "{hlo}");
        Ok(())
    }
}
