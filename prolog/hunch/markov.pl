:- module(hunch_markov,
          [ marginal/2,                 % :Atom, -Probability
            marginal/3,                 % :Atom, -Probability, +Options
            most_probable/2,            % -World, :Options
            learn_weights/1,            % :Options
            rule_weight/2,              % ?Formula, -Weight
            list_rules/0,
            has_markov_logic/0,
            program_declarations/1,     % -Declarations
            markov_declarations/2,      % +Use, -Declarations
            whole_network/1,            % -Declarations
            is_unknown/1                % +Goal
          ]).

/** <module> Weighted rules and unknown predicates

This part loads with the library: the syntax, and the public predicates. The folder markov/ does the work.

A declaration is unknown(Module, Spec, Id, Where) or rule(Module, Annotation, Formula, Where). An unknown predicate
also gets a clause that makes each of its atoms a fair coin, which is how prob/2 meets them.
*/

:- use_module(core, [current_program/1]).
:- use_module(concepts, [has_scene_rules/0, may_have_concept_rules/0]).
:- autoload('concepts/estimate', [scene_marginal/3]).
:- autoload('concepts/statements', [couples_networks/0, network_declarations/2]).
:- autoload(question, [refresh/0]).
:- autoload(model, [in_program/2]).
:- autoload('markov/declarations', [bare_rule_expansion/3, rule_expansion/4, unknown_expansion/3]).
:- autoload('markov/inference', [atom_marginal/3, best_world/3]).
:- autoload('markov/learn', [learn_program/2]).
:- autoload('markov/weights', [current_weight/3, print_rules/0]).

:- op(950, xfx, ::).
:- op(950, xfx, ::\+).
:- op(1180, xfx, ==>).
:- op(1180, xfx, <=>).

:- create_prolog_flag(hunch_network_limit, 50_000_000, [type(integer), keep(true)]).

:- meta_predicate
    marginal(:, -),
    marginal(:, -, +),
    most_probable(-, :),
    learn_weights(:).

:- multifile declared/1.
:- dynamic declared/1.

%!  marginal(:Atom, -Probability:float) is nondet.
%!  marginal(:Atom, -Probability:float, +Options:list) is nondet.
%
%   Each instance of Atom with its probability, likeliest first. An unbound Atom ranges over all unknown atoms.
%
%     - method(?Method)
%       `exact`, `mean_field` or `mc_sat`. If it is unbound, each component is exact if it is small enough, and Method
%       is bound to what gave the answer. An estimate that nobody asked for draws a warning.
%     - samples(Count), iterations(Count), seed(Integer)
%     - without(File:Line)
%       Leaves out a rule over concepts.

marginal(Atom, Probability) :-
    marginal(Atom, Probability, []).

marginal(Atom, Probability, Options) :-
    (   Atom = _:Goal,
        nonvar(Goal),
        may_have_concept_rules,
        refresh,
        has_scene_rules,
        ( \+ is_unknown(Atom) ; couples_networks )
    ->  scene_marginal(Atom, Probability, Options)
    ;   atom_marginal(Atom, Probability, Options)
    ).

%!  most_probable(-World:list, :Options:list) is det.
%
%   World has the unknown atoms that are true in the most probable world. The options are those of marginal/3, and the
%   methods are `exact` and `annealing`.

most_probable(World, Module:Options) :-
    best_world(Module, World, Options).

%!  learn_weights(:Options:list) is det.
%
%   Fits the weights that are written `t(_)` to the evidence, by pseudo-likelihood.
%
%     - targets(Indicators)
%       The unknown predicates to predict, given the others. The default is all of them.
%     - databases(Databases)
%       Each is a file or a list of facts, and makes a world of its own together with the program.
%     - missing(What)
%       Atoms without evidence are `unobserved`, which is the default, or `false`.
%     - prior(Deviation)
%       Of a Gaussian around the initial weight, or `none`. The default is 2.
%     - iterations(Count), seed(Integer)

learn_weights(Module:Options) :-
    learn_program(Module, Options).

%!  rule_weight(?Formula, -Weight:float) is nondet.
%
%   The present weight of each soft rule. A rule with a weight per constant comes once for each that was learned.

rule_weight(Formula, Weight) :-
    current_weight(_, Formula, Weight).

%!  list_rules is det.
%
%   Prints the rules with their present weights, as source text.

list_rules :-
    print_rules.

%!  has_markov_logic is semidet.

has_markov_logic :-
    \+ \+ program_declaration(_).

%!  program_declarations(-Declarations:list) is det.

program_declarations(Declarations) :-
    findall(Declaration, program_declaration(Declaration), Declarations).

program_declaration(Declaration) :-
    declared(Declaration),
    arg(1, Declaration, Module),
    current_program(Program),
    in_program(Program, Module).

%!  markov_declarations(+Use:oneof([inference, training]), -Declarations:list) is det.
%!  whole_network(-Declarations:list) is det.
%
%   Without the rules that are grounded for each goal's scene. For the second, these must not matter to the others.

markov_declarations(Use, Declarations) :-
    ( may_have_concept_rules -> network_declarations(Use, Declarations) ; program_declarations(Declarations) ).

whole_network(Declarations) :-
    (   may_have_concept_rules,
        refresh,
        has_scene_rules,
        couples_networks
    ->  throw(error(concept(coupled), _))
    ;   markov_declarations(inference, Declarations)
    ).

%!  is_unknown(+Goal:pair) is semidet.
%
%   Goal, which is `Module:Atom`, is of an unknown predicate.

is_unknown(Module:Atom) :-
    callable(Atom),
    functor(Atom, Name, Arity),
    functor(Spec, Name, Arity),
    declared(unknown(Home, Spec, _, _)),
    predicate_property(Module:Atom, implementation_module(Home)),
    !.

% `::` binds more tightly than the connectives, so a rule is read with its annotation on its first atom.
annotated(Term, Annotation, Formula) :-
    compound(Term),
    compound_name_arguments(Term, Connective, [Left, Right]),
    (   memberchk(Connective, [',', ;, ->, ==>, <=>])
    ->  annotated(Left, Annotation, First),
        Formula =.. [Connective, First, Right]
    ;   ( Left == hard ; subsumes_term(weight(_), Left) )
    ->  Annotation = Left,
        memberchk(Connective-Formula, [(::)-Right, (::\+)-(\+ Right)])
    ).

uses_hunch(Module) :-
    '$current_source_module'(Module),
    current_op(950, xfx, Module:(::)),
    \+ sub_atom(Module, 0, _, _, hunch_markov).

expand(Term, Expanded) :-
    (   Term = (Head :- Body)
    ->  annotated(Head, Annotation, Conclusion),
        Formula = (Body ==> Conclusion)
    ;   annotated(Term, Annotation, Formula)
    ),
    uses_hunch(Module),
    rule_expansion(Module, Annotation, Formula, Expanded).

% Such a term would silently become a fact, unless CHR is there to take it.
expand_implication(Term, Expanded) :-
    (   expand(Term, Expanded)
    ->  true
    ;   uses_hunch(Module),
        \+ current_op(_, _, Module:chr_constraint),
        bare_rule_expansion(Module, Term, Expanded)
    ).

:- multifile system:term_expansion/2.

system:term_expansion(A :: B, Expanded) :- expand(A :: B, Expanded).
system:term_expansion(A ::\+ B, Expanded) :- expand(A ::\+ B, Expanded).
system:term_expansion((A, B), Expanded) :- expand((A, B), Expanded).
system:term_expansion((A ; B), Expanded) :- expand((A ; B), Expanded).
system:term_expansion((A -> B), Expanded) :- expand((A -> B), Expanded).
system:term_expansion((A :- B), Expanded) :- expand((A :- B), Expanded).
system:term_expansion((A ==> B), Expanded) :- expand_implication((A ==> B), Expanded).
system:term_expansion((A <=> B), Expanded) :- expand_implication((A <=> B), Expanded).
system:term_expansion((:- Directive), Expanded) :-
    subsumes_term(unknown(_), Directive),
    uses_hunch(Module),
    arg(1, Directive, Specs),
    unknown_expansion(Module, Specs, Expanded).
