:- module(hunch_context,
          [ new_session/2,              % +Kind, -Context
            end_session/1,              % +Context
            with_mode/3,                % +Context, +Mode, -Inner
            with_demand/3,              % +Context, +Demand, -Inner
            replaying/1,                % +Context
            run/3,                      % +Code, +Context, -Conditions
            assume/4,                   % +Formula, +Context, +Conditions0, -Conditions
            trie_replace/3,             % +Trie, +Key, +Value
            pack/2,                     % +Variables, -Packed
            unpack/2,                   % +Packed, -Variables
            abandoning_tables/2         % +Context, :Goal
          ]).

/** <module> The state that translated code carries

Translated code has three more arguments: a context, and the conditions before and after it. Conditions are a list of
formulas, newest first, under which Prolog would have come this far. A context is

    context(Grounding, Memo, Kind, Mode, Loop)

Grounding is the C++ side of a session, and Memo is a trie of its tables and choices. Kind is `concrete`; `abstract`,
where slots stand for rows; or `world`, where every choice has one outcome. Loop belongs to tabling.pl. Mode is:

  | top             | all worlds at once, outside any table: side effects may run while there are no conditions |
  | tabled          | all worlds at once |
  | listing         | all worlds at once without tables, so that a solution comes as often as in Prolog |
  | replay(Effects) | one region of worlds as plain Prolog, with no conditions; Effects is `allowed` or `forbidden` |

A piece of translated code that is passed around is `code(Context, Conditions, Goal)`. Exceptions of the form
`hunch_signal(Reason)` steer the grounding, and pass through the user's catch/3.
*/

:- set_prolog_flag(optimise, true).

:- use_module(core).
:- autoload(library(apply), [maplist/2]).

:- meta_predicate abandoning_tables(+, 0).

%!  new_session(+Kind, -Context) is det.

new_session(Kind, Context) :-
    grounding_new(Grounding),
    trie_new(Memo),
    with_mode(context(Grounding, Memo, Kind, _, _), top, Context).

%!  end_session(+Context) is det.

end_session(context(Grounding, Memo, _, _, _)) :-
    release(Grounding),
    trie_destroy(Memo).

%!  with_mode(+Context, +Mode, -Inner) is det.

with_mode(context(Grounding, Memo, Kind, _, _), Mode, context(Grounding, Memo, Kind, Mode, loop([], 0, none, some))).

%!  with_demand(+Context, +Demand:oneof([all, some]), -Inner) is det.
%
%   Says whether all the solutions of what follows will be asked for.

with_demand(context(Grounding, Memo, Kind, Mode, loop(Tabled, Depth, Snapshot, _)), Demand,
            context(Grounding, Memo, Kind, Mode, loop(Tabled, Depth, Snapshot, Demand))).

%!  replaying(+Context) is semidet.

replaying(context(_, _, _, replay(_), _)).

%!  run(+Code, +Context, -Conditions) is nondet.

run(code(Context, Conditions, Goal), Context, Conditions) :-
    b_setval(hunch_context, Context),
    call(hunch_translated:Goal).

%!  assume(+Formula, +Context, +Conditions0, -Conditions) is semidet.
%
%   Goes on in the worlds in which Formula holds.

assume(Formula, context(Grounding, _, _, Mode, _), Conditions0, Conditions) :-
    (   Formula < 2
    ->  Formula =:= 0,
        Conditions = Conditions0
    ;   atom(Mode)
    ->  Conditions = [Formula|Conditions0]
    ;   replay_holds(Grounding, Formula),
        Conditions = Conditions0
    ).

%!  trie_replace(+Trie, +Key, +Value) is det.
%
%   In SWI-Prolog 9.2.9, trie_update/3 miscounts the atoms of a value that it replaces.

trie_replace(Trie, Key, Value) :-
    ignore(trie_delete(Trie, Key, _)),
    trie_insert(Trie, Key, Value).

%!  pack(+Variables:list, -Packed) is det.
%!  unpack(+Packed, -Variables:list) is semidet.
%
%   An answer as a trie can hold it: its constraints, if any, become goals.

pack(Variables, Packed) :-
    (   term_attvars(Variables, [])
    ->  Packed = Variables
    ;   copy_term(Variables, Copy, Goals),
        Packed = constrained(Copy, Goals)
    ).

unpack(Packed, Variables) :-
    (   Packed = constrained(Copy, Goals)
    ->  Variables = Copy,
        maplist(call, Goals)
    ;   Variables = Packed
    ).

%!  abandoning_tables(+Context, :Goal) is nondet.
%
%   Calls Goal. If it raises an exception, no table that it left half evaluated is used again.

abandoning_tables(context(Grounding, _, _, _, _), Goal) :-
    table_count(Grounding, First),
    catch(Goal, Ball, ( tables_abandon(Grounding, First), throw(Ball) )).
