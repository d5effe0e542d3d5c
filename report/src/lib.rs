//! Plain records of a run, which are also the wire format.
