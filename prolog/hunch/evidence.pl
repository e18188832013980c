:- module(hunch_evidence,
          [ evidence_goal/2             % +Module, -Goal
          ]).

/** <module> The program's evidence/1,2
*/

:- use_module(analysis, [goal_traits/3, watch/1]).
:- autoload(library(apply), [foldl/4]).

%!  evidence_goal(+Module, -Goal) is det.
%
%   Goal holds in the worlds that agree with the evidence that Module sees.

evidence_goal(Module, Goal) :-
    findall(Observation, observation(Module, Observation), Observations),
    foldl(conjoin, Observations, true, Goal).

conjoin(Observation, true, Observation) :- !.
conjoin(Observation, Others, (Observation, Others)).

observation(Module, Observation) :-
    (   declared(Module, evidence(Atom)),
        Truth = true
    ;   declared(Module, evidence(Atom, Truth))
    ),
    (   \+ ground(Atom-Truth)
    ->  throw(error(bad_clause('evidence must be ground', evidence(Atom, Truth)), _))
    ;   Truth == true
    ->  Observation = Atom
    ;   Truth == false
    ->  Observation = (\+ Atom)
    ;   Truth \== none,
        throw(error(bad_clause('evidence must be true or false', evidence(Atom, Truth)), _))
    ).

declared(Module, Goal) :-
    watch(Module:Goal),
    current_predicate(_, Module:Goal),
    goal_traits(Module, Goal, Traits),          % which also watches what it calls
    (   memberchk(uncertain, Traits),
        \+ memberchk(unknown, Traits)
    ->  throw(error(bad_clause('what the evidence is must not depend on a choice', Goal), _))
    ;   call(Module:Goal)
    ).
