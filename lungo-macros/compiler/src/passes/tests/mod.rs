mod bounds;
mod snapshots;
