#include "export/otf2/region_kinds.h"

#include "otf2/library.h"

/* As Score-P has them, since Scalasca goes by these. */
static OTF2_RegionRole role_of_call(enum operation operation)
{
    if (operation == OP_BARRIER || operation == OP_IBARRIER)
        return OTF2_REGION_ROLE_BARRIER;
    switch (operations[operation].family) {
    case FAMILY_SEND:
    case FAMILY_RECEIVE:
    case FAMILY_SEND_RECEIVE:
    case FAMILY_PROBE:
    case FAMILY_START:
        return OTF2_REGION_ROLE_POINT2POINT;
    case FAMILY_ALL_TO_ALL:
        return OTF2_REGION_ROLE_COLL_ALL2ALL;
    case FAMILY_FROM_ROOT:
        return OTF2_REGION_ROLE_COLL_ONE2ALL;
    case FAMILY_TO_ROOT:
        return OTF2_REGION_ROLE_COLL_ALL2ONE;
    case FAMILY_SCAN:
        return OTF2_REGION_ROLE_COLL_OTHER;
    default:
        return OTF2_REGION_ROLE_FUNCTION;
    }
}

/* Our reader tells the kinds of value apart by these. */
struct region_kind region_kind_of(const struct value *value)
{
    static const struct region_kind kinds[] = {
        [VALUE_OTHER] = {OTF2_PARADIGM_USER, OTF2_REGION_ROLE_UNKNOWN},
        [VALUE_COMPUTING] = {OTF2_PARADIGM_USER, OTF2_REGION_ROLE_CODE},
        [VALUE_SLEEPING] = {OTF2_PARADIGM_USER, OTF2_REGION_ROLE_UNKNOWN},
        [VALUE_FUNCTION] = {OTF2_PARADIGM_COMPILER, OTF2_REGION_ROLE_FUNCTION},
        [VALUE_FLUSH] = {OTF2_PARADIGM_MEASUREMENT_SYSTEM, OTF2_REGION_ROLE_ARTIFICIAL},
        [VALUE_GAP] = {OTF2_PARADIGM_MEASUREMENT_SYSTEM, OTF2_REGION_ROLE_ARTIFICIAL},
    };
    struct region_kind stated = value->region;
    if (value->role == VALUE_CALL) {
        OTF2_RegionRole known = role_of_call(value->operation);
        bool keeps_role = stated.paradigm == OTF2_PARADIGM_MPI &&
                          stated.role != OTF2_REGION_ROLE_UNKNOWN &&
                          stated.role != OTF2_REGION_ROLE_FUNCTION;
        return (struct region_kind){OTF2_PARADIGM_MPI, keeps_role ? stated.role : known};
    }
    bool is_stated =
        stated.paradigm != OTF2_PARADIGM_UNKNOWN || stated.role != OTF2_REGION_ROLE_UNKNOWN;
    return value->role == VALUE_FUNCTION && is_stated ? stated : kinds[value->role];
}
