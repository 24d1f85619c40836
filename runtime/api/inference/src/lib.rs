//! What may be asked of the inference service.

pub mod model;
