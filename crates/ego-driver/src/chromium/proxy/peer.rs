//! Keeps the other users of a machine from borrowing a proxy's login through its relay.

use std::net::SocketAddr;

/// Whether the other end of a loopback connection may be a process of this user.
#[cfg(target_os = "linux")]
pub(super) fn may_be_this_user(ours: SocketAddr, theirs: SocketAddr) -> bool {
    /// The table is read in parts, and a row can be missed while others come and go.
    const ATTEMPTS: usize = 3;

    let user = rustix::process::geteuid().as_raw();
    let mut has_table = false;
    for table in (0..ATTEMPTS).map_while(|_| std::fs::read_to_string("/proc/self/net/tcp").ok()) {
        if let Some(owner) = owner_in(&table, theirs, ours) {
            return owner == user;
        }
        has_table |= table.lines().nth(1).is_some();
    }
    // Some kernels, such as that of WSL 1, list no connections at all.
    !has_table
}

/// These systems have no table of connections that we can read.
#[cfg(not(target_os = "linux"))]
pub(super) fn may_be_this_user(_: SocketAddr, _: SocketAddr) -> bool {
    true
}

/// The user who has the open connection from `local` to `remote`.
#[cfg(target_os = "linux")]
fn owner_in(table: &str, local: SocketAddr, remote: SocketAddr) -> Option<u32> {
    const ESTABLISHED: &str = "01";

    let listed = |address: SocketAddr| match address {
        SocketAddr::V4(it) => Some(format!("{:08X}:{:04X}", u32::from_ne_bytes(it.ip().octets()), it.port())),
        SocketAddr::V6(_) => None,
    };
    let (_, row) = table.split_once(&format!("{} {} {ESTABLISHED} ", listed(local)?, listed(remote)?))?;
    row.split_whitespace().nth(3)?.parse().ok()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn only_an_open_connection_of_this_user_passes() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let ours = listener.local_addr().unwrap();
        let client = TcpStream::connect(ours).unwrap();
        assert!(may_be_this_user(ours, client.local_addr().unwrap()));
        assert!(!may_be_this_user(ours, ours));
        let row = "3: 0100007F:9C40 0100007F:1F90 01 00000000:00000000 00:00000000 00000000  1001        0 77 1";
        assert_eq!(owner_in(row, "127.0.0.1:40000".parse().unwrap(), "127.0.0.1:8080".parse().unwrap()), Some(1001));
    }
}
