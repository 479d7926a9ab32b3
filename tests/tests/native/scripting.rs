use julia_xla::{ErrorKind, Streams, julia};

julia! {
    using DelimitedFiles

    total(path::String) = sum(readdlm(path, ','))
    note(path::String, x::Int) = (println(open(path, "w"), x); x)
    second_field(line::String) = split(line)[2]
}

julia! {
    using Test

    twice(x::Int) = 2x

    function checks(expected::Int)
        @testset "twice" begin
            @test (@inferred twice(1)) == expected
            @test isapprox(1.0, 1.05) atol = 0.1
            @test twice(1) == 5 broken = true
            @test_throws MethodError twice("a")
            @testset for n in 1:2
                @test [4, 5][n + expected - 2] > 0
            end
        end
    end

    timed(x::Int) = @time "doubling" twice(x)
}

/// Each line, without the times that end those of a table.
fn printed<T>(call: impl FnOnce() -> T) -> (Vec<String>, T) {
    let mut output = Vec::new();
    let outcome = Streams::new().print_to(&mut output).run(call);
    let untimed = |line: &str| match line.rsplit_once(' ').filter(|_| line.contains('|')) {
        Some((counts, _)) => counts.trim_end().to_owned(),
        None => line.to_owned(),
    };
    (String::from_utf8(output).unwrap().lines().map(untimed).collect(), outcome)
}

#[test]
fn a_table_is_read_as_people_save_it_and_a_bad_field_has_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv").display().to_string();
    let missing = total(&path).unwrap_err();
    assert!(missing.kind() == ErrorKind::SystemError && missing.message().contains(&path));
    let read = |text: &str| {
        std::fs::write(&path, text).unwrap();
        total(&path).map_err(|error| error.message().replace(&path, "PATH"))
    };
    assert_eq!(read("\u{feff}1, 2\r\n\r\n\"3\",4e1"), Ok(46.));
    assert!(read("1,2\n\n3,x\n").unwrap_err().starts_with(r#"field 2 on line 3 of "PATH" is "x""#));
    assert!(read("1,2\n3\n").unwrap_err().starts_with(r#"line 2 of "PATH" ends at field 1"#));
    assert!(read("\n").unwrap_err().contains("no rows"));
}

#[test]
fn a_file_that_is_never_closed_has_all_its_data() {
    let file = tempfile::NamedTempFile::new().unwrap();
    note(file.path().to_str().unwrap(), 7).unwrap();
    assert_eq!(std::fs::read_to_string(file.path()).unwrap(), "7\n");
}

#[test]
fn a_substring_returns_as_a_string() {
    assert_eq!(second_field("a βγ c").unwrap(), "βγ");
}

#[test]
fn a_test_set_prints_its_table() {
    let (lines, outcome) = printed(|| checks(2));
    outcome.unwrap();
    assert_eq!(
        lines,
        ["Test Summary: | Pass  Broken  Total", "twice         |    5       1      6"]
    );
}

#[test]
fn a_failed_test_ends_in_an_error_with_its_line() {
    let (lines, outcome) = printed(|| checks(3));
    let error = outcome.unwrap_err().to_string();
    assert!(
        error.starts_with("TestSetException: 2 of") && error.contains("scripting.rs:18"),
        "{error}"
    );
    assert!(
        lines[0].starts_with("twice: Test Failed at ") && lines[0].ends_with("scripting.rs:18")
    );
    assert_eq!(lines[2], "   Evaluated: 2 == 3");
    let table = [
        "Test Summary: | Pass  Fail  Error  Broken  Total",
        "twice         |    3     1      1       1      6",
        "  n = 1       |    1                           1",
        "  n = 2       |                 1              1",
    ];
    assert_eq!(lines[lines.len() - table.len()..], table);
}

#[test]
fn time_gives_the_value_and_prints_seconds() {
    let (lines, outcome) = printed(|| timed(4));
    let seconds = lines[0].strip_prefix("doubling: ").and_then(|it| it.strip_suffix(" seconds"));
    assert!(seconds.is_some_and(|it| it.parse::<f64>().is_ok()), "{lines:?}");
    assert_eq!(outcome.unwrap(), 8);
}

julia! {
    function shown_item(k::Int)
        items = push!([], 1, x -> x)
        try
            println(items[k])
        catch
        end
    end
}

#[test]
fn what_is_not_supported_for_one_element_is_an_error_only_for_that() {
    let (lines, outcome) = printed(|| shown_item(1));
    outcome.unwrap();
    assert_eq!(lines, ["1"]);
    assert!(shown_item(2).unwrap_err().message().starts_with("not supported: printing"));
}
