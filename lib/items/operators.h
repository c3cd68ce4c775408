/* The operators of scans and reductions. */
#ifndef PP_ITEMS_OPERATORS_H
#define PP_ITEMS_OPERATORS_H

/* Operators on bits. With an order, GREATEST is every MIN and MAX, and OR is also AND. */
enum pp_operator { PP_OP_SUM, PP_OP_PRODUCT, PP_OP_GREATEST, PP_OP_OR, PP_OP_XOR };

#endif
