use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use julia_xla::{Streams, julia};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::Interest;
use tracing::{Event, Level, Metadata, Subscriber};

julia! {
    function settle(x::Float64)
        @info "starting" x
        for step in 1:3
            @warn "slow at step $step" half = x / 2 maxlog = 2
        end
        @debug "never shown" error("nor evaluated")
        println("done")
    end

    traced(x::Float64) = (@debug "tracing" x; x)
}

#[derive(Clone, Default)]
struct Lines {
    seen: Arc<Mutex<Vec<String>>>,
    wants_debugging: bool,
}

impl Subscriber for Lines {
    fn register_callsite(&self, _: &'static Metadata) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target() == "julia" && (self.wants_debugging || *metadata.level() <= Level::INFO)
    }

    fn event(&self, event: &Event) {
        event.record(&mut |_: &Field, text: &dyn Debug| {
            self.seen.lock().unwrap().push(format!("{} {text:?}", event.metadata().level()));
        });
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn records_are_events_and_stay_out_of_the_output() {
    let (lines, mut output) = (Lines::default(), Vec::new());
    tracing::subscriber::with_default(lines.clone(), || {
        Streams::new().print_to(&mut output).run(|| settle(3.)).unwrap();
    });
    assert_eq!(output, b"done\n");
    let expected = [
        "INFO starting, x = 3.0",
        "WARN slow at step 1, half = 1.5",
        "WARN slow at step 2, half = 1.5",
    ];
    assert_eq!(*lines.seen.lock().unwrap(), expected);
}

#[test]
fn debugging_messages_reach_a_subscriber_that_wants_them() {
    let lines = Lines { wants_debugging: true, ..Lines::default() };
    tracing::subscriber::with_default(lines.clone(), || traced(2.).unwrap());
    assert_eq!(*lines.seen.lock().unwrap(), ["DEBUG tracing, x = 2.0"]);
}
