//! The space that this client last chose, for the tools that look at a page.

use std::sync::Arc;

use ego_script::{Args, Backend, Effect, Failure, Reply, Table};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde::Deserialize;

#[derive(Clone, Default)]
pub(crate) struct LastSpace(Arc<Mutex<Option<u64>>>);

impl LastSpace {
    pub fn id(&self) -> Option<u64> {
        *self.0.lock()
    }

    /// Wraps a backend, so that each space that is chosen through it is remembered.
    pub fn follow<B: Backend>(&self, table: Arc<Table>, backend: B) -> impl Backend + use<B> {
        Followed { table, backend, last: self.clone() }
    }
}

#[derive(Deserialize)]
struct ChosenSpace {
    id: u64,
}

struct Followed<B> {
    table: Arc<Table>,
    backend: B,
    last: LastSpace,
}

impl<B: Backend> Backend for Followed<B> {
    fn prepare(&self) {
        self.backend.prepare();
    }

    fn call<'a>(&'a self, helper: &'a str, args: Args) -> BoxFuture<'a, Reply> {
        Box::pin(async move {
            let reply = self.backend.call(helper, args).await;
            if self.table.get(helper).is_ok_and(|helper| helper.effect() == Effect::ChooseSpace)
                && let Ok(json) = &reply.result
                && let Ok(ChosenSpace { id }) = json.parse()
            {
                *self.last.0.lock() = Some(id);
            }
            reply
        })
    }

    fn stopped(&self) -> BoxFuture<'_, Failure> {
        self.backend.stopped()
    }

    fn fail(&self, failure: &Failure) {
        self.backend.fail(failure);
    }

    fn finish(&self) -> BoxFuture<'_, Vec<String>> {
        self.backend.finish()
    }
}
