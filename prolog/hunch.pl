:- module(hunch,
          [ op(950, xfx, ::),
            op(950, xfx, ::\+),
            op(1200, xfx, <-),
            op(1180, xfx, ==>),
            op(1180, xfx, <=>),
            op(900, fy, not)
          ]).

/** <module> Logic programming with neural predicates

A choice is a ground neural call, probabilistic fact or annotated disjunction, and a world gives each choice one
outcome. The probability of a goal is the weight of the worlds in which ordinary Prolog proves it. A plain call sees
each choice at its likeliest outcome.

```
:- dataset(img, idx('images-idx3-ubyte.gz')).
:- network(digit_net, lenet(10)).

nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D).
addition(X, Y, Sum) :- digit(X, A), digit(Y, B), Sum is A + B.
```
*/

:- use_module(hunch/messages, []).
:- reexport(hunch/markov,               % before syntax.pl, which would take a weight for a probability
            [marginal/2, marginal/3, most_probable/2, learn_weights/1, rule_weight/2, list_rules/0]).
:- reexport(hunch/syntax, [(::)/2]).
:- reexport(hunch/declarations, [dataset/2, dataset/3, dataset_size/2, network/2, value/2]).
:- reexport(hunch/declarations, [csv_facts/2, csv_facts/3, network/3, row_file/2, row_folder/2]).
:- reexport(hunch/inference, [prob/2, prob/3, abduce/3, bounds/3, bounds/4]).
:- reexport(hunch/gabl/kb).
:- reexport(hunch/why, [why/1, why/2]).
:- reexport(hunch/train, [train/3, accuracy/4]).
:- reexport(hunch/model, [save_model/1, load_model/1, save_weights/2]).
