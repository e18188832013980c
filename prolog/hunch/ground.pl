:- module(hunch_ground,
          [ goal_answers/4,             % +Context, +Goal, +Variables, -Answers
            goal_formula/3,             % +Context, +Goal, -Formula
            renew_budget/1,             % +Context
            reporting_signals/1         % :Goal
          ]).

/** <module> Grounding a whole goal, within the budget
*/

:- use_module(core).
:- use_module(context).
:- use_module(control).
:- use_module(analysis, [goal_traits/3, program_clause/3]).
:- use_module(procedures, [owner/2]).
:- use_module(translate, [translate_goal/4]).
:- autoload(library(apply), [convlist/3]).

:- create_prolog_flag(hunch_grounding_limit, 20_000_000, [type(integer), keep(true)]).
:- create_prolog_flag(hunch_circuit_limit, 50_000_000, [type(integer), keep(true)]).

:- meta_predicate reporting_signals(0).

%!  renew_budget(+Context) is det.

renew_budget(Context) :-
    allow(Context, 1).

allow(Context, Divisor) :-
    arg(1, Context, Grounding),
    current_prolog_flag(hunch_grounding_limit, Limit),
    current_prolog_flag(hunch_circuit_limit, Edges),
    Steps is Limit // Divisor,
    grounding_allow(Grounding, Steps, Edges).

%!  goal_answers(+Context, +Goal, +Variables:list, -Answers:list(pair)) is det.
%
%   Answers has `Packed-Formula` for each binding of Variables by Goal, which is `Module:Body`.
%
%   Grounding all worlds at once also follows branches that no world takes, and solutions that Prolog never asks for.
%   So after an error the goal is replayed, which meets only what Prolog would.

goal_answers(Context, Module:Goal, Variables, Answers) :-
    translate_goal(Module:Goal, place(0, query:0), [], Code),
    goal_traits(Module, Goal, Traits),
    Context = context(_, Memo, _, _, _),
    (   memberchk(stateful, Traits)
    ->  Ball = hunch_signal(escaped)
    ;   catch(abandoning_tables(Context, symbolic_answers(0, Variables, Code, Context, Found)), Ball0, true),
        (   trie_delete(Memo, escaped, _)
        ->  arg(1, Context, Grounding),
            tables_expire(Grounding),
            Ball = hunch_signal(escaped)
        ;   Ball = Ball0
        )
    ),
    (   var(Ball)
    ->  Answers = Found
    ;   \+ trie_lookup(Memo, effect, _),
        replay_share(Ball, Divisor)
    ->  allow(Context, Divisor),
        catch(replay_answers(0, Variables, Code, Context, allowed, Answers),
              hunch_signal(too_large(Part, Owner)),
              ( Divisor == 1 -> throw(hunch_signal(too_large(Part, Owner))) ; throw(Ball) )),
        renew_budget(Context)
    ;   throw(Ball)
    ).

% How much of the budget a replay deserves. Where it has failed to show that an error is spurious, the error stands.
replay_share(Ball, Divisor) :-
    (   Ball == hunch_signal(escaped)
    ->  Divisor = 1
    ;   Ball = error(resource_error(hunch_nesting(_)), _)
    ->  fail                                    % a replay at each level would take exponential time
    ;   ( Ball = hunch_signal(too_large(grounding, _)) ; Ball = error(resource_error(_), _) )
    ->  Divisor = 100
    ;   ( Ball = hunch_signal(raise(_)) ; Ball = hunch_signal(unfinished(_)) ; catch(pass_signal(Ball), _, fail) )
    ->  Divisor = 10
    ).

%!  goal_formula(+Context, +Goal, -Formula) is det.
%
%   Formula says that Goal has a solution.

goal_formula(Context, Goal, Formula) :-
    (   Goal = _:Body,
        Body == true
    ->  Formula = 0
    ;   goal_answers(Context, Goal, [], [_-Found])
    ->  Formula = Found
    ;   Formula = 1
    ).

%!  reporting_signals(:Goal) is semidet.
%
%   Calls Goal, and turns a signal that ends it into an error for the user.

reporting_signals(Goal) :-
    catch(Goal, hunch_signal(Signal), ( signal_error(Signal, Error), throw(Error) )).

signal_error(raise(Error), Error).
signal_error(out_of_time, hunch_signal(out_of_time)).
signal_error(escaped, error(hunch_error('a side effect ran before a choice was reached through foreign code'), _)).
signal_error(too_large(Part, Owner), error(resource_error(hunch_limit(Part, Flag, Limit, Culprit)), _)) :-
    atomic_list_concat([hunch, Part, limit], '_', Flag),
    current_prolog_flag(Flag, Limit),
    (   located(Owner, Located)
    ->  Culprit = Located
    ;   Culprit = query
    ).
signal_error(unfinished(Owner), error(unordered_cycle(Culprit), _)) :-
    located(Owner, Culprit).
signal_error(negative_cycle(Owners0), error(negative_cycle(Members), _)) :-
    sort(Owners0, Owners),
    convlist(located, Owners, Members).

located(Owner, at(Name/Arity, Where)) :-
    owner(Owner, Module:Name/Arity),
    (   program_clause(Module:Name/Arity, (_ :- Body), Place),
        Body \== true
    ->  Where = Place
    ;   Where = unknown:0
    ).
