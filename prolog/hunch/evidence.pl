:- module(hunch_evidence,
          [ evidence_goal/3,            % +Module, +Use, -Goal
            observation/3               % +Module, -Atom, -Truth
          ]).

/** <module> The program's evidence/1,2
*/

:- use_module(analysis, [goal_traits/3, watch/1]).
:- use_module(fixed, [fixed_observation/3]).
:- use_module(markov, [has_markov_logic/0]).
:- autoload('markov/constraint', [constraint_goal/3]).
:- autoload(library(apply), [foldl/4]).

%!  evidence_goal(+Module, +Use:oneof([inference, training]), -Goal) is det.
%
%   Goal holds in the worlds that agree with the evidence that Module sees, and gives them their rules' weights.

evidence_goal(Module, Use, Goal) :-
    findall(Observed, ( observation(Module, Atom, Truth), observed(Truth, Atom, Observed) ), Observations),
    watch(hunch_markov:declared(_)),
    (   has_markov_logic
    ->  constraint_goal(Module, Use, Rules)
    ;   Rules = true
    ),
    foldl(conjoin, Observations, Rules, Goal).

observed(true, Atom, \+ \+ Atom).        % or else the proofs of all observations would multiply
observed(false, Atom, \+ Atom).

conjoin(Observation, true, Observation) :- !.
conjoin(Observation, Others, (Observation, Others)).

%!  observation(+Module, -Atom, -Truth:oneof([true, false, none])) is nondet.

observation(Module, Atom, Truth) :-
    (   declared(Module, evidence(Atom)),
        Truth = true
    ;   declared(Module, evidence(Atom, Truth))
    ;   fixed_observation(Module, Atom, Truth)
    ),
    (   \+ ground(Atom-Truth)
    ->  throw(error(bad_clause('evidence must be ground', evidence(Atom, Truth)), _))
    ;   memberchk(Truth, [true, false, none])
    ->  true
    ;   throw(error(bad_clause('evidence must be true or false', evidence(Atom, Truth)), _))
    ).

declared(Module, Goal) :-
    watch(Module:Goal),
    functor(Goal, Name, Arity),
    current_predicate(Module:Name/Arity),
    goal_traits(Module, Goal, Traits),          % which also watches what it calls
    (   memberchk(uncertain, Traits),
        \+ memberchk(unknown, Traits)
    ->  throw(error(bad_clause('what the evidence is must not depend on a choice', Goal), _))
    ;   call(Module:Goal)
    ).
