//! The addresses that the node's certificate authority may sign for. None is routed on the internet.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use rcgen::CidrSubnet;

/// Each is a network's first address, and the length of its prefix.
const RANGES: [(IpAddr, u8); 9] = [
    // Private networks (RFC 1918).
    (IpAddr::V4(Ipv4Addr::new(10, 0, 0, 0)), 8),
    (IpAddr::V4(Ipv4Addr::new(172, 16, 0, 0)), 12),
    (IpAddr::V4(Ipv4Addr::new(192, 168, 0, 0)), 16),
    // Shared address space (RFC 6598), which private overlay networks use.
    (IpAddr::V4(Ipv4Addr::new(100, 64, 0, 0)), 10),
    // Unique local addresses (RFC 4193).
    (IpAddr::V6(Ipv6Addr::new(0xfc00, 0, 0, 0, 0, 0, 0, 0)), 7),
    // Link-local.
    (IpAddr::V4(Ipv4Addr::new(169, 254, 0, 0)), 16),
    (IpAddr::V6(Ipv6Addr::new(0xfe80, 0, 0, 0, 0, 0, 0, 0)), 10),
    // Loopback.
    (IpAddr::V4(Ipv4Addr::new(127, 0, 0, 0)), 8),
    (IpAddr::V6(Ipv6Addr::LOCALHOST), 128),
];

pub(crate) fn private_subnets() -> impl Iterator<Item = CidrSubnet> {
    RANGES.into_iter().map(|(network, prefix)| CidrSubnet::from_addr_prefix(network, prefix))
}

pub(crate) fn is_private(address: IpAddr) -> bool {
    RANGES.into_iter().any(|(network, prefix)| {
        let common_bits = match (network, address) {
            (IpAddr::V4(network), IpAddr::V4(address)) => {
                (network.to_bits() ^ address.to_bits()).leading_zeros()
            }
            (IpAddr::V6(network), IpAddr::V6(address)) => {
                (network.to_bits() ^ address.to_bits()).leading_zeros()
            }
            _ => 0,
        };
        common_bits >= u32::from(prefix)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_its_own_addresses_and_not_its_neighbours() {
        for inside in ["10.255.255.255", "172.31.0.1", "100.127.0.1", "fd12::1", "febf::1", "::1"] {
            assert!(is_private(inside.parse().unwrap()), "{inside}");
        }
        for outside in ["11.0.0.0", "172.32.0.1", "100.128.0.1", "192.169.0.1", "fe00::1", "::2"] {
            assert!(!is_private(outside.parse().unwrap()), "{outside}");
        }
    }
}
