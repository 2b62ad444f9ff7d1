//! Rules as logic on bit planes.
