//! What a running module asks of the host.
//!
//! Every request is one custom call of [`HOST_TARGET`]. Its operands are four scalars:
//!
//! 1. the `Int64` of [`Input::Host`](crate::Input::Host), which tells the runs apart;
//! 2. an `Int64` index into [`Module::host_sites`](crate::Module::host_sites), or [`POLL`];
//! 3. an `Int64` that comes back as the first result, and so keeps the requests in order;
//! 4. a `Bool`. If it is false the host does nothing, and the other results are zeros.
//!
//! The tensors that are sent follow among the operands, and those that are received among the
//! results. Empty ones are left out.

use crate::program::Site;
use crate::{HostCall, TensorType};

pub const HOST_TARGET: &str = "julia_xla_host";

/// Asks whether the run may go on. The third operand is how many more trips its loops may make,
/// and the host lowers that to its budget.
pub const POLL: i64 = -1;

/// One place in a module that calls the host.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostSite {
    pub call: HostCall,
    /// Of what is sent, or of what is received after the `Bool`.
    pub types: Vec<TensorType>,
    /// Innermost first.
    pub trace: Vec<Site>,
}
