//! SpecialFunctions is outside Julia's standard library, so these answers are from mpmath.

use julia_xla::julia;

julia! {
    using SpecialFunctions, Zygote

    const FUNCTIONS =
        (erf, erfc, erfcx, logerfc, erfinv, erfcinv, gamma, loggamma, digamma, trigamma)

    chosen(apply, k, first, rest...) =
        isempty(rest) ? apply(first) : k == 0 ? apply(first) : chosen(apply, k - 1, rest...)
    value(k::Int, x::Float64) = chosen(f -> f(x), k, FUNCTIONS...)
    slope(f) = x -> gradient(f, x)[1]
    derivatives(k::Int, x::Float64) = chosen(f -> (slope(f)(x), slope(slope(f))(x)), k, FUNCTIONS...)

    log_of_beta(a::Float64, b::Float64) = logbeta(a, b)
    at_the_edges(x::Float32) = (erfc(x), erfc(-x), erfinv(erf(x)), gamma(x), loggamma(x))
    of_integers(n::Int) = (gamma(n), logfactorial(n - n), beta(n, 1), logabsgamma(0.5 - n)[2])
}

fn position(name: &str) -> i64 {
    let names = "erf erfc erfcx logerfc erfinv erfcinv gamma loggamma digamma trigamma";
    names.split(' ').position(|known| known == name).unwrap() as i64
}

#[test]
fn values_are_within_a_few_last_places() {
    let cases = [
        ("erf", -0.3, -0.3286267594591274),
        ("erf", 2.0, 0.9953222650189527),
        ("erfc", -1.0, 1.8427007929497148),
        ("erfc", 1.4, 0.0477148802373512),
        ("erfc", 3.0, 2.209049699858544e-05),
        ("erfc", 20.0, 5.395865611607901e-176),
        ("erfcx", 0.4, 0.6707877852947615),
        ("erfcx", 100.0, 0.005641613782989433),
        ("logerfc", 40.0, -1604.2615566532736),
        ("erfinv", 0.2, 0.1791434546212917),
        ("erfinv", -0.999, -2.3267537655135246),
        ("erfcinv", 1e-30, 8.148616223169865),
        ("gamma", -3.3, 0.43851739219876307),
        ("gamma", 0.1, 9.51350769866873),
        ("gamma", 33.3, 7.487577596522633e35),
        ("loggamma", 1.0000000001, -5.772157125783244e-11),
        ("loggamma", 1.96, -0.016391062148004364),
        ("loggamma", 2.5, 0.2846828704729192),
        ("loggamma", 100000.0, 1051287.7089736569),
        ("digamma", -0.7, -2.073952793628704),
        ("digamma", 12.0, 2.442661679975812),
        ("trigamma", -0.7, 14.28618087263834),
        ("trigamma", 12.0, 0.08690187287176838),
    ];
    for (name, x, expected) in cases {
        let found = value(position(name), x).unwrap();
        assert!((found / expected - 1.0).abs() < 2e-14, "{name}({x}) is {found}");
    }
}

#[test]
fn large_terms_do_not_cancel_or_overflow() {
    assert!((log_of_beta(2.5, 1e15).unwrap() / -86.06225811680379 - 1.0).abs() < 1e-14);
    assert!((value(position("gamma"), -171.5).unwrap() / 1.9316265431712e-310 - 1.0).abs() < 1e-12);
    // The poles at -3 and at the sum cancel, and leave 1/6.
    assert!((log_of_beta(-3.0, 2.0).unwrap() + 6f64.ln()).abs() < 1e-14);
}

#[test]
fn derivatives_keep_their_digits_in_the_tails() {
    let cases = [
        ("erfc", 10.0, [-4.197656231354417e-44, 8.395312462708834e-43]),
        ("erfcx", 1e5, [-5.641895834631278e-11, 1.1283791667569989e-15]),
        ("logerfc", 40.0, [-80.02498439935778, -1.9993761688330844]),
        ("gamma", 1.0, [-0.5772156649015329, 1.978111990655945]),
        ("digamma", 1.0, [1.6449340668482264, -2.4041138063191885]),
        ("trigamma", -0.5, [-0.82879664423432, 193.40909103400244]),
    ];
    for (name, x, expected) in cases {
        let found = <[f64; 2]>::from(derivatives(position(name), x).unwrap());
        let is_close = |order: usize| (found[order] / expected[order] - 1.0).abs() < 1e-12;
        assert!(is_close(0) && is_close(1), "{name} at {x} has {found:?}");
    }
}

#[test]
fn an_argument_outside_the_domain_throws() {
    let outside = [
        ("erfinv", 1.5),
        ("erfcinv", -0.1),
        ("erfcinv", 2.1),
        ("gamma", -2.0),
        ("gamma", f64::NEG_INFINITY),
        ("loggamma", -0.5),
    ];
    let errors = outside.map(|(name, x)| value(position(name), x).unwrap_err());
    for error in errors.into_iter().chain([log_of_beta(-0.5, 1.0).unwrap_err()]) {
        assert!(error.to_string().starts_with("DomainError"), "{error}");
    }
    for k in 0..10 {
        assert!(value(k, f64::NAN).unwrap().is_nan(), "function {k}");
    }
    assert_eq!(value(position("loggamma"), -2.0).unwrap(), f64::INFINITY);
    assert_eq!(value(position("loggamma"), f64::NEG_INFINITY).unwrap(), f64::INFINITY);
}

#[test]
fn limits_and_factorials_are_exact() {
    let infinity = f32::INFINITY;
    assert_eq!(at_the_edges(infinity).unwrap(), (0.0, 2.0, infinity, infinity, infinity));
    let (factorial, logarithm, beta, sign) = of_integers(11).unwrap();
    assert_eq!((factorial, logarithm, sign), (3_628_800.0, 0.0, -1));
    assert!((11.0 * beta - 1.0).abs() < 1e-13);
}
