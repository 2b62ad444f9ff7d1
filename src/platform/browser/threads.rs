//! Threads that take turns on the worker's one real thread.
//!
//! Each has a stack of its own, which the browser suspends whenever it waits: that is JavaScript Promise Integration, or JSPI.
//! wasm-bindgen moves a suspended stack out of the way. So no thread may borrow from another's stack, and none may wait while it
//! holds a lock that another takes.

use std::sync::mpsc::{self, RecvError, RecvTimeoutError, SendError, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Wake;
use std::time::Duration;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use super::settle;
use crate::error::Result;
use crate::platform::now;

#[wasm_bindgen(js_namespace = platform)]
extern "C" {
    #[wasm_bindgen(js_name = callAfter)]
    fn call_after(milliseconds: f64, callback: &Function);
    #[wasm_bindgen(js_name = nextTask)]
    fn next_task() -> Promise;
}

/// What one thread sleeps on until another wakes it.
#[derive(Debug, Default)]
pub(super) struct Alarm(Mutex<Option<Function>>);

impl Alarm {
    pub fn sleep(&self, at_most: Option<Duration>) {
        let woken = Promise::new(&mut |resolve, _| {
            at_most.inspect(|time| call_after(time.as_secs_f64() * 1e3, &resolve));
            *self.sleeper() = Some(resolve);
        });
        settle(&woken).ok();
    }

    fn ring(&self) {
        self.sleeper().take().inspect(|resolve| drop(resolve.call0(&JsValue::UNDEFINED)));
    }

    fn sleeper(&self) -> MutexGuard<'_, Option<Function>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.ring();
    }
}

/// As [`mpsc::Sender`].
#[derive(Debug)]
pub struct Sender<T>(mpsc::Sender<T>, Arc<Alarm>);

/// As [`mpsc::Receiver`].
#[derive(Debug)]
pub struct Receiver<T>(mpsc::Receiver<T>, Arc<Alarm>);

/// As [`mpsc::channel`].
pub fn channel<T>() -> (Sender<T>, Receiver<T>) {
    let ((sender, receiver), alarm) = (mpsc::channel(), Arc::<Alarm>::default());
    (Sender(sender, alarm.clone()), Receiver(receiver, alarm))
}

impl<T> Sender<T> {
    /// Fails if the receiver is gone.
    pub fn send(&self, value: T) -> Result<(), SendError<T>> {
        self.0.send(value).inspect(|()| self.1.ring())
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }
}

/// The receiver finds out whether this was the last sender.
impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.1.ring();
    }
}

impl<T> Receiver<T> {
    /// Takes a value if one has come.
    pub fn try_recv(&self) -> Result<T, TryRecvError> {
        self.0.try_recv()
    }

    /// The values that have come.
    pub fn try_iter(&self) -> impl Iterator<Item = T> {
        self.0.try_iter()
    }

    /// Waits for a value. It fails if all senders are gone.
    pub fn recv(&self) -> Result<T, RecvError> {
        loop {
            match self.try_recv() {
                Err(TryRecvError::Empty) => self.1.sleep(None),
                received => return received.map_err(|_| RecvError),
            }
        }
    }

    /// Waits no longer than this for a value.
    pub fn recv_timeout(&self, patience: Duration) -> Result<T, RecvTimeoutError> {
        let began = now();
        loop {
            match (self.try_recv(), patience.saturating_sub(began.elapsed())) {
                (Err(TryRecvError::Empty), Duration::ZERO) => return Err(RecvTimeoutError::Timeout),
                (Err(TryRecvError::Empty), left) => self.1.sleep(Some(left)),
                (received, _) => return received.map_err(|_| RecvTimeoutError::Disconnected),
            }
        }
    }
}

/// As [`std::thread::JoinHandle`].
pub struct JoinHandle<T>(Receiver<T>);

impl<T> JoinHandle<T> {
    /// Waits for the thread's result.
    pub fn join(self) -> Result<T, RecvError> {
        self.0.recv()
    }
}

/// Starts a thread, whose first turn comes when this one next waits.
pub fn spawn<T: Send + 'static>(
    _name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let (sender, receiver) = channel();
    js_sys::futures::spawn_local(async move { drop(sender.send(work())) });
    Ok(JoinHandle(receiver))
}

/// Gives the other threads and the browser a turn. Long work calls it now and then.
pub fn yield_now() {
    settle(&next_task()).ok();
}

/// Does both, one after the other.
pub fn beside<T>(other: impl FnOnce() + Send, own: impl FnOnce() -> T) -> T {
    other();
    own()
}

/// All work is on one core here.
pub fn on_one_core<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    work()
}
