//! When cash moves: payment timing, the daily cash engine, bands and lever prices.
