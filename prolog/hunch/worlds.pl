:- module(hunch_worlds,
          [ in_world/3,                 % +Assignment, -Session, :Goal
            run_in_world/4              % +Assignment, +Goal, -Result, -Read
          ]).

/** <module> Running a goal in one world

An assignment has `outcome(Id, Variables, Index)` terms. Any other choice has its likeliest outcome.
*/

:- use_module(core, [grounding_allow/3]).
:- use_module(context).
:- use_module(control, [replay_answers/6]).
:- use_module(ground, [renew_budget/1, reporting_signals/1]).
:- use_module(translate, [translate_goal/4]).
:- autoload(library(lists), [member/2]).

:- meta_predicate in_world(+, -, 0).

%!  in_world(+Assignment:list, -Session, :Goal) is semidet.
%
%   Runs Goal with a session for that world.

in_world(Assignment, Session, Goal) :-
    setup_call_cleanup(new_session(world, Session),
                       ( arg(2, Session, Memo),
                         forall(member(outcome(Id, Variables, Index), Assignment),
                                trie_insert(Memo, outcome(Id, Variables), Index)),
                         renew_budget(Session),
                         reporting_signals(once(Goal))
                       ),
                       end_session(Session)).

%!  run_in_world(+Assignment:list, +Goal, -Result, -Read:list(pair)) is det.
%
%   Runs Goal, which must succeed, for the binding of Result. Read has `Id-Variables` for each choice outside
%   Assignment that it read. A run may be endless in the likeliest world alone, so one that has read such choices is
%   stopped early, with the Result `unfinished`.

run_in_world(Assignment, Goal, Result, Read) :-
    translate_goal(Goal, place(0, query:0), [], code(Context, _, Translated)),
    Code = code(Context, [], ( Translated -> true )),
    in_world(Assignment, Session, patiently(5000, Session, Code, Result, Found, Read)),
    Result = Found.

patiently(Steps, Session, Code, Result, Found, Read) :-
    Session = context(Grounding, Memo, _, _, _),
    current_prolog_flag(hunch_grounding_limit, Limit),
    (   Steps < Limit
    ->  current_prolog_flag(hunch_circuit_limit, Edges),
        grounding_allow(Grounding, Steps, Edges),
        catch(replay_answers(0, [Result], Code, Session, forbidden, [[Outcome]-_]),
              hunch_signal(too_large(grounding, _)),
              Outcome = unfinished)
    ;   renew_budget(Session),
        replay_answers(0, [Result], Code, Session, forbidden, [[Outcome]-_])
    ),
    findall(Id-Variables, ( trie_gen(Memo, choice(Id, Variables), _), \+ trie_lookup(Memo, outcome(Id, Variables), _) ), New),
    (   Outcome-New == unfinished-[]
    ->  More is 8 * Steps,
        patiently(More, Session, Code, Result, Found, Read)
    ;   Found = Outcome,
        sort(2, @=<, New, Read)
    ).
