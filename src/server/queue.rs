//! Who may check, and whose turn it is. A whole campus may share one address, so turns and the
//! tight limits go by client, and an address has only loose ones.

use std::{
    collections::{BTreeMap, HashMap},
    net::IpAddr,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};

const MAX_WAITING: usize = 500;
const MAX_WAITING_AN_ADDRESS: usize = 400;
const MAX_WAITING_A_CLIENT: usize = 3;
const CHECKS_A_MINUTE_A_CLIENT: usize = 30;
const CHECKS_A_MINUTE_AN_ADDRESS: usize = 6000;

/// Clients with no name, such as curl, share their address's turn.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Client {
    pub address: IpAddr,
    pub name: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Refused {
    TooOften,
    Full,
}

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    /// By round, and then by arrival. A client has at most one job in each round.
    waiting: BTreeMap<(u64, u64), (Client, Job)>,
    round: u64,
    arrivals: u64,
    minute: Option<Instant>,
    checks_by_client: HashMap<Client, usize>,
    checks_by_address: HashMap<IpAddr, usize>,
}

impl Queue {
    pub fn push(&self, client: Client, job: Job) -> Result<(), Refused> {
        let state = &mut *self.state.lock();
        if state.minute.is_none_or(|start| start.elapsed() > Duration::from_secs(60)) {
            (state.minute, state.checks_by_client, state.checks_by_address) =
                (Some(Instant::now()), HashMap::new(), HashMap::new());
        }
        let rounds: Vec<_> = state
            .waiting
            .iter()
            .filter(|(_, (other, _))| *other == client)
            .map(|((round, _), _)| *round)
            .collect();
        let neighbours = state.waiting.values().filter(|(other, _)| other.address == client.address).count();
        let own = state.checks_by_client.get(&client).copied().unwrap_or(0);
        let shared = state.checks_by_address.get(&client.address).copied().unwrap_or(0);
        if client.name.is_some() && (own >= CHECKS_A_MINUTE_A_CLIENT || rounds.len() >= MAX_WAITING_A_CLIENT)
        {
            return Err(Refused::TooOften);
        } else if state.waiting.len() >= MAX_WAITING
            || neighbours >= MAX_WAITING_AN_ADDRESS
            || shared >= CHECKS_A_MINUTE_AN_ADDRESS
        {
            return Err(Refused::Full);
        } else if rounds.len() >= MAX_WAITING_AN_ADDRESS / 2 {
            // The nameless must leave room for their neighbours.
            return Err(Refused::Full);
        }
        state.checks_by_client.insert(client.clone(), own + 1);
        state.checks_by_address.insert(client.address, shared + 1);
        state.arrivals += 1;
        state.waiting.insert((rounds.last().unwrap_or(&state.round) + 1, state.arrivals), (client, job));
        self.has_work.notify_one();
        Ok(())
    }

    fn next(&self) -> Job {
        let mut state = self.state.lock();
        loop {
            if let Some(((round, _), (_, job))) = state.waiting.pop_first() {
                state.round = round;
                return job;
            }
            self.has_work.wait(&mut state);
        }
    }

    pub fn work(&self) -> ! {
        loop {
            // Whoever waits for a job that panics is told that it failed.
            let _ = catch_unwind(AssertUnwindSafe(self.next()));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    fn client(name: Option<&str>) -> Client {
        Client { address: [127, 0, 0, 1].into(), name: name.map(String::from) }
    }

    #[test]
    fn a_flood_from_one_address_neither_shuts_out_nor_delays_a_neighbour() {
        let (queue, (sender, done)) = (Queue::default(), mpsc::channel());
        let push = |name| {
            let sender = sender.clone();
            queue.push(client(name), Box::new(move || sender.send(name).unwrap()))
        };
        assert_eq!((0..MAX_WAITING).filter(|_| push(None).is_ok()).count(), MAX_WAITING_AN_ADDRESS / 2);
        assert_eq!(push(Some("neighbour")), Ok(()));
        (0..2).for_each(|_| queue.next()());
        assert_eq!(done.try_iter().collect::<Vec<_>>(), [None, Some("neighbour")]);
    }

    #[test]
    fn a_client_has_only_a_few_checks_waiting() {
        let queue = Queue::default();
        let accepted = (0..9).filter(|_| queue.push(client(Some("one")), Box::new(|| ())).is_ok());
        assert_eq!(accepted.count(), MAX_WAITING_A_CLIENT);
    }
}
