use julia_xla::{Cancellation, ErrorKind, Limits, julia};

julia! {
    function count_to(path::String, n::Int)
        io = open(path, "w")
        foreach(k -> println(io, k), 1:n)
        size = filesize(path)
        foreach(k -> println(io, k), 1:n)
        size
    end

    function count_and_wait(path::String, seconds::Float64)
        io = open(path, "w")
        foreach(k -> println(io, k), 1:100)
        sleep(seconds)
    end
}

#[test]
fn many_small_writes_are_in_the_file_before_anything_can_tell() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(count_to(file.path().to_str().unwrap(), 100).unwrap(), 292);
    assert_eq!(file.path().metadata().unwrap().len(), 584);
}

#[test]
fn writes_reach_the_file_while_the_program_does_something_else() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (path, cancel) = (file.path().to_str().unwrap(), Cancellation::new());
    std::thread::scope(|scope| {
        let call =
            scope.spawn(|| Limits::new().cancellation(&cancel).run(|| count_and_wait(path, 600.0)));
        while file.path().metadata().unwrap().len() < 292 {
            assert!(!call.is_finished());
            std::thread::yield_now();
        }
        cancel.cancel();
        assert_eq!(call.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
    });
}
