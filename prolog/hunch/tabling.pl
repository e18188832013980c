:- module(hunch_tabling,
          [ subgoal/6                   % +Policy, +Owner, +Goal, +Context, +Conditions0, -Conditions
          ]).

/** <module> Calls of translated predicates

Each distinct call is evaluated once, and each of its answers becomes an atom of the ground program. SWI-Prolog's own
tabling would do for pure code, but it can't be entered from findall/3 or left by a cut, and it refuses attributed
variables. Tables in C++ decides what has to be evaluated again. The memo holds:

  | Goal                 | its table |
  | goal(Table)          | the goal of a table that may be evaluated again |
  | atom(Table, Answer)  | the atom of an answer |
  | answer(Table, Index) | the answers in order |
  | proved(Hash)         | a ground call that has succeeded in the one world that proof.pl is `proving` in |

Where the order and number of solutions matter, calls are not tabled until one is found to recur. The context's
`loop(Tabled, Depth, Snapshot, Demand)` has the predicates known to do so, the state of Brent's cycle detection, and
whether `all` or only `some` solutions will be asked for.
*/

:- set_prolog_flag(optimise, true).

:- use_module(core).
:- use_module(context).
:- autoload(library(lists), [member/2]).

%!  subgoal(+Policy, +Owner:integer, +Goal, +Context, +Conditions0, -Conditions) is nondet.
%
%   Goal is a translated predicate less its last three arguments. Policy is `declared` if the user tabled it, `effect`
%   if it has side effects, `loops` if it may recur, and otherwise `ends`.

subgoal(Policy, Owner, Goal, Context, Conditions0, Conditions) :-
    Context = context(_, Memo, Kind, _, _),
    (   Kind == world,
        trie_lookup(Memo, proving, _),
        ground(Goal)
    ->  solution(Policy, Owner, Goal, Context, Conditions0, Conditions),
        (   Conditions == []
        ->  variant_sha1(Goal, Hash),
            trie_update(Memo, proved(Hash), true)
        ;   true
        )
    ;   solution(Policy, Owner, Goal, Context, Conditions0, Conditions)
    ).

solution(Policy, Owner, Goal, Context, Conditions0, Conditions) :-
    Context = context(Grounding, _, _, Mode, loop(Tabled, _, _, _)),
    (   ( Mode == tabled ; Mode == top, Policy \== effect )
    ->  term_variables(Goal, Variables),
        (   term_attvars(Variables, [])
        ->  tabled_answer(Owner, Goal, Variables, Context, Formula),
            assume(Formula, Context, Conditions0, Conditions)
        ;   untabled(Owner, Goal, Context, Conditions0, Conditions)     % constraints prune the search
        )
    ;   Policy == ends
    ->  spend(Grounding, Owner, 1),
        call(hunch_translated:Goal, Context, Conditions0, Conditions)
    ;   ( Policy == declared ; memberchk(Owner, Tabled) )
    ->  sorted_answer(Owner, Goal, Context, Conditions0, Conditions)
    ;   untabled(Owner, Goal, Context, Conditions0, Conditions)
    ).

untabled(Owner, Goal, Outer, Conditions0, Conditions) :-
    Outer = context(Grounding, Memo, Kind, Mode, loop(Tabled, Depth0, Snapshot0, Demand)),
    spend(Grounding, Owner, 4),
    Depth is Depth0 + 1,
    (   Depth /\ Depth0 =:= 0
    ->  copy_term_nat(Goal, Snapshot)
    ;   Snapshot = Snapshot0
    ),
    Context = context(Grounding, Memo, Kind, Mode, loop(Tabled, Depth, Snapshot, Demand)),
    (   \+ recurs(Goal, Snapshot0)
    ->  call(hunch_translated:Goal, Context, Conditions0, Conditions)
    ;   ( Mode == top ; Mode == tabled )
    ->  copy_term_nat(Goal, General),
        term_variables(General, Variables),
        tabled_answer(Owner, General, Variables, Context, Formula),
        Goal = General,
        assume(Formula, Context, Conditions0, Conditions)
    ;   ( Demand == all ; Mode == listing ; ground(Goal) )
    ->  throw(hunch_signal(recurs(Owner)))
    ;   tolerate(call, Memo, Owner),
        call(hunch_translated:Goal, Context, Conditions0, Conditions),
        tolerate(exit, Memo, Owner)
    ).

recurs(Goal, Snapshot) :-
    (   Goal =@= Snapshot
    ->  true
    ;   subsumes_term(Snapshot, Goal),
        copy_term_nat(Goal, Plain),
        Plain =@= Snapshot
    ).

% A generator such as `nat(N) :- nat(M), N is M + 1` recurs, yet Prolog ends if a cut follows, and a table would not.
% So recurring calls may go on for a while, as long as solutions come out of them.
tolerate(Event, Memo, Owner) :-
    (   trie_lookup(Memo, recurrences(Owner), Events0-Descents0)
    ->  true
    ;   Events0-Descents0 = 0-0
    ),
    Events is Events0 + 1,
    ( Event == call -> Descents is Descents0 + 1 ; Descents = 0 ),
    (   Events < 50_000,
        Descents < 32
    ->  trie_replace(Memo, recurrences(Owner), Events-Descents)
    ;   trie_replace(Memo, recurrences(Owner), Events-0),
        throw(hunch_signal(recurs(Owner)))
    ).

% The standard order of terms is the same in every world, which the order of discovery is not.
sorted_answer(Owner, Goal, Context, Conditions0, Conditions) :-
    arg(1, Context, Grounding),
    copy_term_nat(Goal, General),
    term_variables(General, Variables),
    abandoning_tables(Context, table_of(Owner, General, Context, Table)),
    (   table_complete(Grounding, Table)
    ->  findall(General-Formula, read_answer(Context, Table, Variables, Formula), Answers0),
        msort(Answers0, Answers),
        member(Goal-Formula, Answers),
        assume(Formula, Context, Conditions0, Conditions)
    ;   throw(hunch_signal(unfinished(Owner)))
    ).

tabled_answer(Owner, Goal, Variables, Context, Formula) :-
    table_of(Owner, Goal, Context, Table),
    read_answer(Context, Table, Variables, Formula).

read_answer(context(Grounding, Memo, _, _, _), Table, Variables, Formula) :-
    (   Variables == []
    ->  table_answer(Grounding, Table, 0, Formula)
    ;   answer_from(0, Grounding, Table, Index, Formula),
        trie_lookup(Memo, answer(Table, Index), Packed),
        unpack(Packed, Variables)
    ).

% Also finds the answers that are added meanwhile, so left recursion settles in one pass.
answer_from(First, Grounding, Table, Index, Formula) :-
    table_answer(Grounding, Table, First, Found),
    (   Index = First,
        Formula = Found
    ;   Next is First + 1,
        answer_from(Next, Grounding, Table, Index, Formula)
    ).

table_of(Owner, Goal, Context, Table) :-
    Context = context(Grounding, Memo, _, _, _),
    (   trie_lookup(Memo, Goal, Table),
        table_read(Grounding, Table)
    ->  true
    ;   table_open(Grounding, Owner, Goal, Table),
        trie_update(Memo, Goal, Table),
        with_mode(Context, tabled, Inner),
        evaluate(Table, Goal, Inner),
        settle(Table, Goal, Inner),
        (   table_complete(Grounding, Table)
        ->  true
        ;   trie_insert(Memo, goal(Table), Goal),
            table_read(Grounding, Table)
        )
    ).

settle(Leader, LeaderGoal, Context) :-
    Context = context(Grounding, Memo, _, _, _),
    (   table_pending(Grounding, Leader, Table)
    ->  (   Table == Leader
        ->  Goal = LeaderGoal
        ;   trie_lookup(Memo, goal(Table), Goal)
        ),
        table_reopen(Grounding, Table),
        evaluate(Table, Goal, Context),
        settle(Leader, LeaderGoal, Context)
    ;   true
    ).

% A ground goal that holds without conditions needs no other derivation.
evaluate(Table, Goal, Context) :-
    Context = context(Grounding, Memo, _, _, _),
    term_variables(Goal, Variables),
    \+ \+ (   b_setval(hunch_context, Context),
              call(hunch_translated:Goal, Context, [], Conditions),
              record(Grounding, Memo, Table, Variables, Conditions),
              Variables == [],
              Conditions == []
          ;   true
          ),
    table_close(Grounding).

record(Grounding, Memo, Table, Variables, Conditions) :-
    (   ground(Variables)
    ->  Packed = Variables
    ;   pack(Variables, Packed)
    ),
    (   trie_lookup(Memo, atom(Table, Packed), Atom)
    ->  true
    ;   table_add_answer(Grounding, Table, Packed, Index, Atom),
        trie_insert(Memo, atom(Table, Packed), Atom),
        trie_insert(Memo, answer(Table, Index), Packed)
    ),
    derive(Grounding, Atom, Conditions).
