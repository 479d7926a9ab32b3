use julia_xla::ndarray::array;
use julia_xla::{ErrorKind, julia};

use crate::kind;

julia!(
    r#"
    greet(name::String) = "Hello, $(name)!"
    measure(text::AbstractString) = (length(text), ncodeunits(text))
    sign_name(x::Float64) = x < 0 ? :negative : x > 0 ? :positive : :zero
    labelled(v::Vector{Float64}) = (unit="km", total=sum(v))
    shout(text::Union{Nothing,String}) = text === nothing ? nothing : text * "!"
    following(c::Char) = c + 1
    letters(text::String) = collect(text)
    spell(letters::Vector{Char}) = join(letters)
    by_length(words::Vector{String}) = sort(words; by=length)
    stamp!(v::Vector{Int}, code::Int) = (v[1] = code; string(Char(code)))
    stamps(code::Int) = ["a", string(Char(code))]

    mutable struct Note
        title::String
        lines::Vector{String}
    end

    function write!(note::Note, line::String)
        note.title *= "*"
        push!(note.lines, line)
        return nothing
    end
    "#
);

#[test]
fn a_string_crosses_both_ways() {
    let name = String::from("Zoë");
    assert_eq!(greet(&name).unwrap(), "Hello, Zoë!");
    assert_eq!(greet("").unwrap(), "Hello, !");
    assert_eq!(kind(measure("a\0é🦀")), Ok((4, 8)));
    assert_eq!(shout(Some("go")).unwrap().as_deref(), Some("go!"));
    assert_eq!(kind(shout(None)), Ok(None));
    assert_eq!([-1., 0.].map(|x| sign_name(x).unwrap()), ["negative", "zero"]);
}

#[test]
fn a_literal_leaves_its_function_one_module() {
    let result = labelled(&array![1., 2.]).unwrap();
    assert_eq!((&*result.unit, result.total), ("km", 3.));
    assert_eq!(labelled::placement(&array![1., 2.]).unwrap(), "one XLA module");
}

#[test]
fn characters_and_vectors_of_strings_cross() {
    assert_eq!(kind(following('α')), Ok('β'));
    assert_eq!(letters("né🦀").unwrap(), ['n', 'é', '🦀']);
    assert_eq!(spell(&['n', 'é']).unwrap(), "né");
    let sorted = by_length(&["ninebytes", "", "éight by", "8 bytes!", "ü"]).unwrap();
    assert_eq!(sorted, ["", "ü", "éight by", "8 bytes!", "ninebytes"]);
    assert_eq!(by_length(&sorted).unwrap(), sorted);
    assert_eq!(kind(by_length(&sorted[..0])), Ok(vec![]));
}

#[test]
fn what_is_not_unicode_is_an_error_that_changes_nothing() {
    let mut v = array![0_i64];
    for code in [0xd800, 0x11_0000] {
        let error = stamp_mut(&mut v, code).unwrap_err();
        assert!(error.to_string().contains("not valid UTF-8"), "{error}");
        assert_eq!(kind(stamps(code)), Err(ErrorKind::ArgumentError));
    }
    assert_eq!(v, array![0]);
    assert_eq!(stamp_mut(&mut v, 0x10_ffff).unwrap(), "\u{10ffff}");
    assert_eq!(kind(following('\u{d7ff}')), Err(ErrorKind::ArgumentError));
}

#[test]
fn a_struct_keeps_its_new_strings() {
    let mut note = Note { title: "todo".into(), lines: vec![] };
    write_mut(&mut note, "one").unwrap();
    write_mut(&mut note, "two").unwrap();
    assert_eq!(note.title, "todo**");
    assert_eq!(note.lines, ["one", "two"]);
}

#[test]
fn an_inline_block_borrows_strings_and_vectors() {
    let (mut names, extra) = (vec!["a".to_owned()], String::from("b"));
    let all = julia! { join(push!($names::Vector{String}, $extra::String), "+") }.unwrap();
    assert_eq!(all, "a+b");
    assert_eq!(names, ["a", "b"]);
}
