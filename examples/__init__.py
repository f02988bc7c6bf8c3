"""Programs that use cltensor."""
