//! Which lists are found and read, and the formats of task-master, Backlog.md, BMAD and Ralph, through the binary.

mod finding;
mod formats;
mod real_tools;
