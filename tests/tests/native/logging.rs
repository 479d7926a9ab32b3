use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use julia_xla::{Streams, julia};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

julia! {
    function settle(x::Float64)
        @info "starting" x
        for step in 1:3
            @warn "slow at step $step" half = x / 2 maxlog = 2
        end
        @debug "never shown"
        println("done")
    end
}

#[derive(Clone, Default)]
struct Lines(Arc<Mutex<Vec<String>>>);

impl Subscriber for Lines {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target() == "julia"
    }

    fn event(&self, event: &Event) {
        event.record(&mut |_: &Field, text: &dyn Debug| {
            self.0.lock().unwrap().push(format!("{} {text:?}", event.metadata().level()));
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
    assert_eq!(*lines.0.lock().unwrap(), expected);
}
