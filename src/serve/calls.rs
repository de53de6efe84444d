//! The requests about tables and the book. The others are the [`api`]'s.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::caller::Caller;
use super::clock::now;
use super::limits::LISTED;
use super::registry::Registry;
use super::socket::Outbox;
use super::store::no_table;
use crate::api::{self, Answer};
use crate::game::Point;
use crate::play::{Action, Presence, Wish, require, view};
use crate::study::sheet::Sheet;
use crate::study::text::Text;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    /// What this server offers the caller.
    About,
    /// The page chooses the token, so that asking twice opens one table.
    Open {
        table: String,
        wish: Wish,
    },
    /// Its news is the table, at each change. It is answered only if there is no such table.
    Watch {
        table: String,
    },
    Act {
        table: String,
        action: Action,
    },
    Leave {
        table: String,
    },
    Tables,
    Games {
        skipped: u32,
    },
    Book {
        game: Sheet,
    },
    /// Replaces the book's comment on a position, and its labels.
    Note {
        game: Sheet,
        comment: String,
        labels: BTreeMap<Point, String>,
    },
    #[serde(untagged)]
    Shared(api::Request),
}

/// Whether `text` has the 128 bits of a key or of a table's token.
pub fn is_token(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

pub async fn answer(
    request: Value,
    registry: &Registry,
    caller: &Caller,
    outbox: &Outbox,
) -> Answer {
    let Registry { site, store, engines, .. } = registry;
    match serde_json::from_value(request).map_err(|_| Text::plain("That is no request."))? {
        Request::About => Ok(json!({
            "invitations": { "url": site.url(), "is_local": site.is_local() },
            "book": engines.book_for(caller).map(|book| json!({ "may_write": book.may_write() })),
        })),
        Request::Open { table, wish } => {
            require(is_token(&table), Text::plain("That is no token."))?;
            store.add(&table, &wish.grant(&caller.key)?, caller.visitor, now()).map(Value::from)
        }
        Request::Watch { table } => {
            let mut visit = match registry.room(&table).and_then(|room| room.enter(caller)) {
                Err(refusal) if refusal == no_table() => return Ok(Value::Null),
                visit => visit?,
            };
            loop {
                outbox.news(visit.next_view().await?).await;
            }
        }
        Request::Act { table, action } => {
            registry.room(&table)?.act(caller, &action).map(Value::from)
        }
        Request::Leave { table } => {
            registry.find(&table).inspect(|room| room.leave(&caller.key));
            Ok(Value::Null)
        }
        Request::Tables => {
            let listed = |(table, session): (String, _)| {
                let resting = || view::of(&session, &caller.key, [Presence::Away; 2]);
                let view =
                    registry.find(&table).map_or_else(resting, |room| room.view(&caller.key));
                json!({ "table": table, "view": view })
            };
            Ok(store.tables_of(&caller.key)?.into_iter().map(listed).collect())
        }
        Request::Games { skipped } => {
            let games = store.games_of(&caller.key, skipped)?;
            let listed = |(time, game): &(i64, Sheet)| json!({ "time": time, "game": game });
            Ok(
                json!({ "games": games.iter().map(listed).collect::<Value>(), "has_more": games.len() == LISTED }),
            )
        }
        Request::Book { game } => {
            engines.with_book(caller, move |book| super::notes::read(book, &game)).await
        }
        Request::Note { game, comment, labels } => {
            engines
                .with_book(caller, move |book| super::notes::write(book, &game, comment, labels))
                .await
        }
        Request::Shared(request) => engines.answer(request, caller, outbox).await,
    }
}
