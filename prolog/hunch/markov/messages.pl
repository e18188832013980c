:- module(hunch_markov_messages,
          [ raise/2,                    % +Formal, +Where
            located/2                   % +Where, :Goal
          ]).

/** <module> The words for the errors and warnings of Markov logic
*/

:- use_module('../messages').
:- use_module(formula, [op(_, _, _)]).
:- autoload(library(apply), [maplist/3]).

:- meta_predicate located(+, 0).

%!  raise(+Formal, +Where) is det.

raise(Formal, File:Line) :-
    (   Formal = markov(Problem)
    ->  ( file_name_extension(_, mln, File) -> Quoted = false ; Quoted = true ),
        Error = markov(Problem, Quoted)
    ;   Error = Formal
    ),
    raise_at(Error, File:Line).

%!  located(+Where, :Goal) is nondet.
%
%   An error of Goal that names no place of its own gets this one.

located(Where, Goal) :-
    catch(Goal, error(Formal, Context), relocate(Formal, Context, Where)).

relocate(Formal, Context, Where) :-
    (   ( subsumes_term(file(_, _, _, _), Context) ; Formal = resource_error(_) )
    ->  throw(error(Formal, Context))
    ;   raise(Formal, Where)
    ).

:- multifile prolog:error_message//1, prolog:message//1.

prolog:error_message(markov(Problem, Quoted)) -->
    { problem(Problem, Format, Terms0),
      copy_term(Terms0, Terms),
      numbervars(Terms, 0, _),
      maplist(text(Quoted), Terms, Texts)
    },
    [ Format-Texts ].
prolog:message(error(resource_error(hunch_component(Atoms, Limit)), _)) -->
    [ 'The circuit for a component of ~D atoms is past its limit of ~D.'-[Atoms, Limit], nl,
      'Raise the Prolog flag hunch_circuit_limit, or allow an estimate.' ].
prolog:message(hunch_markov(Message)) --> message(Message).

text(Quoted, Term, Text) :-
    format(string(Text), '~W',
           [Term, [quoted(Quoted), numbervars(true), spacing(next_argument), module(hunch_markov_messages)]]).

problem(broken(Grounding), 'The evidence breaks this hard rule: ~s', [Grounding]).
problem(unsatisfiable(Grounding), 'The hard rules and the evidence contradict each other, at: ~s', [Grounding]).
problem(not_one(Atom), 'Exactly one ~s must be true, and the evidence rules that out', [Atom]).
problem(contradicted(Atom), 'The evidence gives ~s two different truth values', [Atom]).
problem(mistyped(Atom, Value, Type), 'In ~s, ~s is not of type ~s', [Atom, Value, Type]).
problem(disjoint(Variable, Formula), 'The types of ~s have no member in common, in: ~s', [Variable, Formula]).
problem(untyped(Variable, Formula),
        'Nothing gives ~s its values. Add a type, or a condition that binds it, to: ~s', [Variable, Formula]).
problem(unbound(Goal), 'This leaves a variable unbound. Give it a type, or move the goal into a predicate: ~s', [Goal]).
problem(nested(Atom), 'Each argument of an unknown atom must be a variable or ground: ~s', [Atom]).
problem(undefined(Indicator), '~s is neither defined nor declared unknown', [Indicator]).
problem(arity(Indicator, Other), '~s is neither defined nor declared unknown, but ~s is', [Indicator, Other]).
problem(type(Type), 'The type ~s must be a certain predicate with ground answers', [Type]).
problem(redeclared(Indicator), '~s is declared unknown twice', [Indicator]).
problem(uncertain_clause(Head), 'Clauses for the unknown ~s must be certain, with ground answers', [Head]).
problem(too_large(Culprit, Limit),
        'The ground network is past its limit of ~s atoms and literals, mostly for: ~s~n\c
         Raise the Prolog flag hunch_network_limit (--limit for hunch mln), or narrow this down.', [Limit, Culprit]).

message(estimated(Method)) -->
    [ 'A component is too large to be exact, so this is an estimate by ~w'-[Method] ].
message(replaced(Method)) -->
    [ 'Mean-field can''t keep hard rules, so a component that has some was estimated by ~w'-[Method] ].
message(not_converged(mean_field)) -->
    [ 'Mean-field has not converged. Allow more iterations.' ].
message(not_converged(mc_sat)) -->
    [ 'MC-SAT has not converged: its chains disagree. Draw more samples.' ].
message(not_converged(learning)) -->
    [ 'The weights have not converged. Allow more iterations, or use a stronger prior.' ].
message(nothing_to_infer) -->
    [ 'The query has no atoms beyond the evidence' ].
message(only_true_atoms) -->
    [ 'No atom is known to be false. If those without evidence are, pass the option missing(false).' ].
